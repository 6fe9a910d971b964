import { brief } from "#base";
import { type Artifact, type SourcedClause, upcast, type Verdict } from "#contracts";
import { artifactOf, type Runtime } from "#runtime";
import {
  type CallsCheck,
  callsMatching,
  clausesOf,
  countHolds,
  type History,
  type PastCall,
  pastCalls,
  type RunState,
  refutedWrites,
  runsNamedIn,
  type TaskState,
} from "#state";
import { subjectOf } from "./clauses.ts";
import { demand, type Examined, type Ruling, rule } from "./ruling.ts";

const EFFECTS = demand("outside", "@effects", "Every write that was verified took effect");
const MAX_NAMED = 5;

/** What the log says of the calls of a task, children's included: its `calls` clauses, and refuted writes. */
export async function examineCalls(runtime: Runtime, run: RunState, task: TaskState): Promise<Examined> {
  const clauses = clausesOf(run, task).filter(({ check }) => check.kind === "calls");
  const isRoot = !task.spec;
  const mayBeRefuted = isRoot && run.hasRefutedWrite;
  if (clauses.length === 0 && !mayBeRefuted) return { rulings: [], artifacts: [] };

  const [started, all] = await readCalls(runtime, run, task);
  const calls = isRoot ? all : all.filter(({ taskId, seq }) => taskId === task.id && seq > started);
  const counted = clauses.flatMap((clause) =>
    clause.check.kind === "calls" ? count(clause, clause.check, calls) : [],
  );
  return {
    rulings: [...counted.map(({ ruling }) => ruling), ...(mayBeRefuted ? [effectsOf(run, calls)] : [])],
    artifacts: counted.map(({ artifact }) => artifact),
  };
}

/** With the place in the log where the task last started. */
async function readCalls(
  { runs, store }: Runtime,
  run: RunState,
  task: TaskState,
): Promise<[number, PastCall[]]> {
  const history = await runs.history(run, 1);
  const others = new Map<string, History>();
  const named = new Set(runsNamedIn(history));
  for (const runId of named) {
    const events = (await store.log.read({ workspaceId: run.workspaceId, runId })).map((stored) =>
      upcast(stored),
    );
    others.set(runId, events);
    for (const below of runsNamedIn(events)) named.add(below);
  }
  const start = history.findLast(({ type, data }) => type === "task.started" && data.taskId === task.id);
  return [start?.seq ?? 0, pastCalls(history, others)];
}

function count(
  clause: SourcedClause,
  check: CallsCheck,
  calls: PastCall[],
): { ruling: Ruling; artifact: Artifact } {
  const matching = callsMatching(check, calls);
  const successes = matching.filter(({ outcome }) => outcome === "succeeded");
  const unknown = matching.filter(({ outcome }) => outcome === "unknown").length;
  const found = `${successes.length} successful ${successes.length === 1 ? "call matches" : "calls match"}`;
  const isInDoubt = unknown > 0 && check.count !== undefined;
  const verdict: Verdict =
    countHolds(check, successes.length) && !isInDoubt
      ? { passed: true, detail: found }
      : {
          passed: false,
          detail:
            unknown > 0
              ? `${found}, and the effect of ${unknown} more is unknown`
              : `${found}, not ${check.count ?? "1 or more"}`,
          // A call can't be taken back, and asking for one that may have happened could repeat it.
          broken: unknown > 0 || successes.length > (check.count ?? Infinity),
        };
  const listed = successes.map(({ runId, callId, tool, arguments: args, approvedBy }) => {
    return { runId, callId, tool, arguments: args, approvedBy };
  });
  const artifact = artifactOf(JSON.stringify(listed, null, 2), { mediaType: "application/json" });
  const evidence = {
    kind: "result",
    uri: `calls:${check.tool}`,
    summary: found,
    artifact: artifact.ref,
  } as const;
  return { ruling: rule(subjectOf(clause), verdict, [evidence]), artifact };
}

/** The model was told when the call ended, and chose to stop. The runtime never presses it to write again. */
function effectsOf(run: RunState, calls: PastCall[]): Ruling {
  const refuted = refutedWrites(calls);
  if (refuted.length === 0)
    return rule(EFFECTS, { passed: true, detail: "a later call made good each refuted one" });
  const named = refuted.slice(0, MAX_NAMED).map(({ runId, callId, tool, arguments: args }) => {
    const where = runId === run.runId ? "" : ` in run ${runId}`;
    return `call ${callId} of ${tool}${where}, with ${brief(JSON.stringify(args) ?? "", 60)}`;
  });
  const more = refuted.length > MAX_NAMED ? `, and ${refuted.length - MAX_NAMED} more` : "";
  return rule(EFFECTS, {
    passed: false,
    broken: true,
    detail: `no effect was found of ${named.join("; ")}${more}`,
  });
}
