import { brief } from "#base";
import { type Artifact, event, type RunEvent, textOf, upcast } from "#contracts";
import type { Decision, Log } from "#runtime";
import { finishCall, isOwnWork, isRecorded, type RunState, readNamed, recordedAnswer } from "#state";
import type { Job } from "../attempt/job.ts";
import { toolsForModel } from "./runtime-tools.ts";

/** In a recorded fork, only the runtime's tools that read the record or the agent itself really run. */
export function isAnsweredFromLog({ executor, run, agent, call }: Job): boolean {
  if (!isRecorded(run)) return false;
  return (
    call.origin !== "model" || toolsForModel(executor, run, agent).every(({ name }) => name !== call.tool)
  );
}

/** Gives the call the result that the original got, without an attempt, or else stops the fork. */
export async function answerFromLog({ executor: { runtime }, run, call }: Job): Promise<Decision> {
  const { log, artifacts: store } = runtime.store;
  const answer = recordedAnswer(call, await runtime.runs.history(run, 1), await originalsOf(log, run));
  if (answer) {
    const events = [finishCall(call, answer)];
    const artifacts: Artifact[] = [];
    for await (const { found } of readNamed(events, (sha256) => store.get(run.workspaceId, sha256)))
      if (found) artifacts.push(found);
    return { events, artifacts };
  }

  const subject = call.clauseId ? `the check "${call.clauseId}"` : "a look at the folder";
  const what = isOwnWork(call)
    ? `${call.tool} ${brief(JSON.stringify(call.arguments) ?? "", 300)}`
    : `${subject} after the writes that this fork made`;
  const detail = `Run ${run.input.fork?.runId} has no recorded answer for call ${call.callId}: ${what}. Fork that run with live tools to carry it out.`;
  const unanswered = finishCall(call, { status: "cancelled", observation: detail });
  const stop = event("run.stopping", { reason: "no_recorded_answer", detail });
  return { events: run.stopping ? [unanswered] : [unanswered, stop] };
}

/** For a fork, its original. For a child, the original's children of the same agent, or just those with its goal. */
async function originalsOf(log: Log, { workspaceId, input }: RunState): Promise<RunEvent[][]> {
  const read = async (runId: string) =>
    (await log.read({ workspaceId, runId })).map((stored) => upcast(stored));
  const rootRunId = input.fork?.runId ?? "";
  if (!input.parent) return [await read(rootRunId)];

  const rows = await log.list({ workspaceId, rootRunId, agentId: input.agent.id, limit: 1_000 });
  const children = rows.filter(({ parentRunId }) => parentRunId).reverse();
  const histories = await Promise.all(children.map(({ runId }) => read(runId)));
  const sameGoal = histories.filter(
    ([first]) => first?.type === "run.accepted" && textOf(first.data.request) === textOf(input.request),
  );
  return sameGoal.length > 0 ? sameGoal : histories;
}
