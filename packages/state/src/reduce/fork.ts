import { canonicalJson } from "#base";
import type { EventData } from "#contracts";
import { asRecorded } from "../fork/result.ts";
import type { Call, RunState, TaskState } from "../run.ts";

/** Attempts, approvals and open requests were the original's, so the fork takes that work up anew. */
export function forked(run: RunState, { agent, budget, tools, patch }: EventData<"run.forked">): RunState {
  const isOtherAgent = canonicalJson(agent) !== canonicalJson(run.input.agent);
  const resumed: RunState = {
    ...run,
    input: { ...run.input, agent, budget },
    tasks: run.tasks.map((task) => ({ ...resume(task), ...(isOtherAgent && NEW_AGENT) })),
    calls: run.calls.map(reopen),
    startsAt: undefined,
    homes: tools === "live" && !run.input.source ? run.homes : undefined,
    checkpoint: undefined,
    rebuildFailure: undefined,
    // A fork is no turn of its original's conversation.
    suspended: run.suspended && { locks: run.suspended.locks.filter(({ id }) => id === "slot") },
  };
  if (tools === "recorded") return resumed;
  // Snapshots go with the run that took them, so a live fork needs a baseline of its own.
  const baseCommit = run.survey?.baseCommit;
  const restore = baseCommit ? { baseCommit, patch } : undefined;
  return { ...resumed, baseline: undefined, byChecks: [], restore };
}

/** Without the last manifest, the next step builds its preamble from the new agent. */
const NEW_AGENT = {
  manifest: undefined,
  onFallback: undefined,
  overflowedAt: undefined,
  corrections: 0,
  repeats: undefined,
} satisfies Partial<TaskState>;

const NO_REQUEST = {
  request: undefined,
  permit: undefined,
  retryAt: undefined,
  failure: undefined,
  outageSince: undefined,
} satisfies Partial<TaskState>;

function resume({ conclusion, ...task }: TaskState): TaskState {
  return {
    ...task,
    ...NO_REQUEST,
    conclusion: conclusion && { ...conclusion, results: conclusion.results.map(asRecorded) },
  };
}

function reopen(call: Call): Call {
  const { callId, taskId, tool, origin, pool, folder, sticky, question, child, wrotePlan } = call;
  const asked = { callId, taskId, tool, arguments: call.arguments, origin, pool, folder, sticky };
  return { ...asked, question, child, wrotePlan, attempts: 0, runs: 0 };
}
