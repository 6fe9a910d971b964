import { event, ROOT_TASK } from "#contracts";
import type { Decision, Runtime, Secrets } from "#runtime";
import { asForkResult, asStubbedResult, attributionOf, callOf, type RunState, stopAtGap } from "#state";
import { memoriesOf } from "./memories.ts";
import { reportToParent } from "./parent.ts";
import { resultOf } from "./result.ts";
import { unknownEffects } from "./unknown.ts";

const STATUSES = {
  completed: "succeeded",
  partial: "failed",
  failed: "failed",
  cancelled: "cancelled",
} as const;

/** Ends the run. This needs no Agent, so a run whose agent can't be loaded can still be cancelled. */
export async function finishRun(runtime: Runtime, secrets: Secrets, run: RunState): Promise<Decision> {
  const result = asStubbedResult(run, asForkResult(run, resultOf(run, await unknownEffects(runtime, run))));
  const decision = {
    events: [
      event("task.finished", { taskId: ROOT_TASK, status: STATUSES[result.outcome] }),
      event("run.finished", { result, ...attributionOf(run.input) }),
    ],
    memories: memoriesOf(runtime, secrets, run, result.outcome),
  };
  const link = run.input.parent;
  const parent = link && (await runtime.runs.load({ workspaceId: run.workspaceId, runId: link.runId }));
  if (!link || !parent?.calls.some(({ child }) => child?.runId === run.runId)) return decision;
  const { events, answer } = reportToParent(run, result, callOf(parent, link.callId));
  const other = { run: parent, events: [...events, ...stopAtGap(run, parent)] };
  return { ...decision, artifacts: [answer], other };
}
