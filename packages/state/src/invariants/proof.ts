import { type EventData, ROOT_TASK, type RunEvent, type ValidationResult } from "#contracts";
import type { RunState, TaskState } from "../run.ts";
import { findCall, findTask, isLoop } from "../tasks.ts";
import type { Rule } from "./rule.ts";
import { spentOf } from "./stops.ts";

/** Several times what any observation is cut to. */
const MAX_OBSERVATION_CHARS = 64_000;

/** The runtime's own demands, whose ids start with `@`, are about the record itself. */
const isClause = ({ clauseId }: ValidationResult) => !clauseId.startsWith("@");

export const passesRestOnEvidence: Rule = () =>
  function* ({ type, data }) {
    if (type === "tool.finished" && data.observation.length > MAX_OBSERVATION_CHARS)
      yield `The observation of call ${data.callId} is not bounded: it has ${data.observation.length} characters.`;
    if (type !== "validation.passed" && type !== "validation.failed") return;
    for (const { clauseId, status, evidence } of data.results.filter(isClause))
      if (status === "passed" && evidence.length === 0) yield `Clause ${clauseId} passes without evidence.`;
  };

export const failuresAreRepaired: Rule = () =>
  function* ({ type, data }, run) {
    if (type !== "validation.failed" || data.feedback !== undefined) return;
    const task = findTask(run, data.taskId);
    if (task && isLoop(run, task) && !run.stopping && isRepairable(task, data.results) && hasMeans(run, task))
      yield `Round ${data.round} of task ${task.id} fails for good, though a repair could help and budget is left.`;
  };

/** Only where every failure is the clear finding of a check that worked. */
function isRepairable({ round }: TaskState, results: ValidationResult[]): boolean {
  const verdicts = [
    ...(round?.findings ?? []).flatMap(({ clauseId, result: { status, verdict } }) =>
      verdict && status === "ok" ? { ...verdict, clauseId } : [],
    ),
    ...(round?.judgements ?? []).flatMap(({ verdicts }) => verdicts),
  ];
  return results
    .filter(({ status }) => status === "failed")
    .every((failure) => verdicts.some(({ clauseId, broken }) => clauseId === failure.clauseId && !broken));
}

function hasMeans(run: RunState, task: TaskState): boolean {
  return (["maxRepairs", "maxModelCalls", "maxTokens", "maxCostUsd"] as const).every(
    (limit) =>
      spentOf(run.spent)[limit] < (run.input.budget[limit] ?? Infinity) &&
      spentOf(task.spent)[limit] < (task.spec?.budget?.[limit] ?? Infinity),
  );
}

export const completedIsProved: Rule = () => {
  /** The last thing that could have changed what the root's checks look at. */
  let lastWork = 0;
  let lastRound = 0;

  return function* (event, run) {
    const { type, data, seq } = event;
    if (isWork(event, run)) lastWork = seq;
    if (type === "validation.started" && data.taskId === ROOT_TASK) lastRound = seq;
    if (type === "validation.passed") yield* unsupported(run, data);
    if (type === "task.finished" && data.status === "succeeded") {
      const task = findTask(run, data.taskId);
      for (const id of unproved(task?.spec?.acceptance ?? [], task?.conclusion?.results))
        yield `Task ${data.taskId} succeeds without passing clause ${id}.`;
    }
    if (type !== "run.finished" || data.result.outcome !== "completed") return;

    const { conclusion } = findTask(run, ROOT_TASK) ?? {};
    if (!conclusion?.passed) yield "The run is completed, but its last round did not pass.";
    if (lastWork > lastRound)
      yield `The run is completed, but work went on at event ${lastWork}, after its last round began.`;
    const { clauses } = run.contract;
    for (const id of new Set([
      ...unproved(clauses, conclusion?.results),
      ...unproved(clauses, data.result.validation),
    ]))
      yield `The run is completed without a passing check of clause ${id}.`;
    for (const { id, status } of run.tasks)
      if (status !== "succeeded") yield `The run is completed, but task ${id} is ${status}.`;
    for (const { callId } of run.unknown)
      yield `The run is completed, but the effect of call ${callId} is unknown.`;
    if (run.stopping) yield `The run is completed after its stop (${run.stopping.reason}).`;
  };
};

function isWork({ type, data }: RunEvent, run: RunState): boolean {
  if (type !== "tool.started" && type !== "tool.finished") return false;
  const origin = findCall(run, data.callId)?.origin;
  return origin === "model" || origin === "task";
}

function unproved(clauses: readonly { id: string }[], results: ValidationResult[] = []): string[] {
  const passed = new Set(results.flatMap(({ clauseId, status }) => (status === "passed" ? clauseId : [])));
  return clauses.flatMap(({ id }) => (passed.has(id) ? [] : id));
}

/** A pass must come from this very round: from a call's verdict, or a judge's. A schema needs neither, and `miscounted` looks at `calls`. */
function* unsupported(run: RunState, { taskId, results }: EventData<"validation.passed">): Iterable<string> {
  const task = findTask(run, taskId);
  const { findings = [], judgements = [] } = task?.round ?? {};
  const clauses = task?.spec ? (task.spec.acceptance ?? []) : run.contract.clauses;
  const verdicts = [
    ...clauses.flatMap(({ id, check }) => (check.kind === "calls" ? { clauseId: id, passed: true } : [])),
    ...findings.map(({ clauseId, result }) => ({ clauseId, passed: result.verdict?.passed })),
    ...judgements.flatMap(({ verdicts }) => verdicts),
  ];
  for (const result of results) {
    const { clauseId, status, layer } = result;
    const isFound = verdicts.some((verdict) => verdict.clauseId === clauseId && verdict.passed);
    if (status !== "passed") yield `The round passes, but ${clauseId} is ${status}.`;
    else if (isClause(result) && layer !== "structure" && !isFound)
      yield `Clause ${clauseId} passes, but no check of this round says so.`;
  }
}
