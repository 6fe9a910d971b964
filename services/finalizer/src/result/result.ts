import { MAX_NESTING, nestsDeeperThan, parseJson } from "#base";
import { type Outcome, type RunResult, type UnresolvedItem, type ValidationResult } from "#contracts";
import { clausesOf, plannedTasks, type RunState, rootOf, type Stop } from "#state";
import { OUTPUT } from "../round/answer.ts";
import { subjectOf } from "../round/clauses.ts";
import { breaksGuard, inspectionOf, scansIn } from "../round/folder.ts";
import { PLAN } from "../round/plan.ts";
import { skip } from "../round/ruling.ts";
import { describeFailures } from "../settle.ts";
import { proofOf, unchangedOf } from "./proof.ts";

/** The log has every task's results. A result must stay far below a message's limit. */
const MAX_LISTED_OF_TASKS = 200;

/** What the run has proved. `unknown` holds the unresolved effects of the run and of all below it. */
export function resultOf(run: RunState, unknown: UnresolvedItem[]): RunResult {
  const { conclusion, candidate } = rootOf(run);
  const own =
    conclusion?.results ??
    run.contract.clauses.map(
      (clause) => skip(subjectOf(clause), "The run stopped before its checks.").result,
    );
  const stop = stopOf(run, own, unknown);
  const outcome = outcomeOf(run, own, stop, unknown);
  const files = inspectionOf(scansIn(conclusion?.findings ?? [])[0]);
  const proof = proofOf(run);
  const unchanged = outcome === "completed" && unchangedOf(run);
  return {
    outcome,
    assurance: assuranceOf(run),
    stopReason: stop?.reason ?? "validated",
    finalOutput: outputOf(candidate, stop),
    ...(!stop && typedOutputOf(candidate, own)),
    deliverables: files?.deliverables ?? [],
    ...(conclusion?.passed && files?.patch && { patch: files.patch }),
    ...(conclusion?.passed && files?.folderPatch && { folderPatch: files.folderPatch }),
    validation: [...own, ...resultsOfTasks(run)],
    ...(proof && { proof }),
    ...(unchanged && { unchanged }),
    unresolved: [...unknown, ...shortfalls(run, own)],
    usage: run.usage,
    traceRef: `/v1/runs/${run.runId}/events`,
  };
}

/** An answer that was not proved may claim anything, so the reason stands in its place. */
function outputOf(answer: string | undefined, stop: Stop | undefined): RunResult["finalOutput"] {
  if (answer === undefined) return [];
  return [{ type: "text", text: stop ? `The run did not complete. ${stop.detail}` : answer }];
}

/** The answer as a value, if it was held to the agent's schema. */
function typedOutputOf(answer: string | undefined, own: ValidationResult[]): Pick<RunResult, "output"> {
  const fits = own.some(({ clauseId, status }) => clauseId === OUTPUT.clauseId && status === "passed");
  if (answer === undefined || !fits) return {};
  const output = parseJson(answer);
  return nestsDeeperThan(MAX_NESTING, output) ? {} : { output };
}

/** Why the run is not complete. Without such a reason it is `completed`. */
function stopOf(run: RunState, own: ValidationResult[], unknown: UnresolvedItem[]): Stop | undefined {
  const hasPassed = rootOf(run).conclusion?.passed;
  const failed = own.filter(({ status }) => status === "failed");
  const causes: (Stop | false | undefined)[] = [
    // If a task failed because its effect is unknown, the unknown effect is the more useful reason.
    run.stopping?.reason !== "task_failed" && run.stopping,
    unknown[0] && { reason: "unknown_effect", detail: unknown[0].description },
    run.stopping,
    !hasPassed && {
      reason: failed.some(({ clauseId }) => clauseId === PLAN.clauseId) ? "task_failed" : "validation_failed",
      detail: describeFailures(failed),
    },
  ];
  return causes.find((cause): cause is Stop => !!cause);
}

function outcomeOf(
  run: RunState,
  own: ValidationResult[],
  stop: Stop | undefined,
  unknown: UnresolvedItem[],
): Outcome {
  if (!stop) return "completed";
  if (stop.reason === "cancelled") return "cancelled";
  if (unknown.length > 0) return "partial";
  if (own.some(breaksGuard)) return "failed";
  const ids = new Set(run.contract.clauses.map(({ id }) => id));
  const somePassed =
    own.some(({ clauseId, status }) => status === "passed" && ids.has(clauseId)) ||
    plannedTasks(run).some(({ status }) => status === "succeeded");
  return somePassed ? "partial" : "failed";
}

/** Checks that a model wrote for its own plan prove nothing to the caller, so they don't count. */
function assuranceOf(run: RunState): RunResult["assurance"] {
  const tasks = run.input.workflow ? run.tasks : [rootOf(run)];
  const clauses = tasks.flatMap((task) => clausesOf(run, task));
  if (clauses.length === 0) return "none";
  return clauses.some(({ check }) => check.kind === "judge") ? "judged" : "checked";
}

function resultsOfTasks(run: RunState): ValidationResult[] {
  return plannedTasks(run)
    .flatMap(({ id, conclusion }) =>
      (conclusion?.results ?? [])
        .filter(({ source }) => source !== "runtime")
        .map((result) => ({ ...result, clauseId: `${id}/${result.clauseId}` })),
    )
    .sort((a, b) => Number(a.status === "passed") - Number(b.status === "passed"))
    .slice(0, MAX_LISTED_OF_TASKS);
}

function shortfalls(run: RunState, own: ValidationResult[]): UnresolvedItem[] {
  const clauses = own
    .filter(
      ({ status, layer, clauseId }) =>
        status !== "passed" && layer !== "protocol" && clauseId !== PLAN.clauseId,
    )
    .map(
      ({ clauseId, description, detail }): UnresolvedItem => ({
        kind: "clause",
        clauseId,
        description: `${description}: ${detail}`,
      }),
    );
  const tasks = plannedTasks(run)
    .filter(({ status }) => status !== "succeeded")
    .slice(0, MAX_LISTED_OF_TASKS)
    .map(
      ({ id, status, detail = "" }): UnresolvedItem => ({
        kind: "task",
        taskId: id,
        description: `Task ${id} ${status}. ${detail}`.trim(),
      }),
    );
  return [
    ...(run.stopping ? [{ kind: "stop" as const, description: run.stopping.detail }] : []),
    ...clauses,
    ...tasks,
  ];
}
