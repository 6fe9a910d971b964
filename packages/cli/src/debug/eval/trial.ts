import type { Client } from "#client";
import type { AgentRef, RunResult } from "#contracts";
import type { AgentName } from "../../flags.ts";
import type { EvalTask } from "./tasks.ts";

/** One run of one task. */
export type Trial = Pick<RunResult, "outcome" | "assurance" | "stopReason" | "usage"> & {
  taskId: string;
  runId: string;
  agent: AgentRef;
  passed: boolean;
  neededPerson: boolean;
  /** Given for a task that names its route. */
  route?: { expected: string; taken?: string; correct: boolean };
  ms: number;
};

const POLL_SECONDS = 1;

export async function runTrial(
  client: Client,
  { id: taskId, route: expected, ...input }: EvalTask,
  { agent, timeoutMs, signal }: { agent: AgentName | undefined; timeoutMs: number; signal: AbortSignal },
): Promise<Trial> {
  const deadline = Date.now() + timeoutMs;
  const { runId } = await client.submit({
    ...input,
    agentId: agent?.id,
    agentVersion: agent?.version,
    deadline,
  });
  let view = await client.get(runId, { waitSeconds: POLL_SECONDS });
  let neededPerson = false;
  while (!view.result) {
    neededPerson ||= (await client.list({ rootRunId: runId, needs: "answer", limit: 1 })).runs.length > 0;
    if (neededPerson)
      await client.cancel(runId, { reason: "Nobody answers an approval or a question in an eval." });
    else if (signal.aborted) await client.cancel(runId, { reason: "The eval was stopped." });
    view = await client.get(runId, { waitSeconds: POLL_SECONDS });
  }

  const { outcome, assurance, stopReason, usage } = view.result;
  const events = await client.events(runId);
  const decided = events.find((event) => event.type === "route.decided")?.data;
  const correct = expected === decided?.name || expected === decided?.route;
  return {
    taskId,
    runId,
    agent: view.agent,
    passed: outcome === "completed" && assurance !== "none",
    outcome,
    assurance,
    stopReason,
    neededPerson,
    route: expected === undefined ? undefined : { expected, taken: decided?.name ?? decided?.route, correct },
    usage,
    ms: (events.at(-1)?.at ?? 0) - (events[0]?.at ?? 0),
  };
}
