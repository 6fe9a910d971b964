import { ulid } from "ulid";
import { diagnose, type Fault, treeOf } from "#audit";
import type { Client } from "#client";
import type { AgentRef, RunResult } from "#contracts";
import { addUsage } from "#state";
import type { AgentName } from "../../flags.ts";
import type { EvalTask } from "./tasks.ts";
import { runTurn, type Turn } from "./turn.ts";

/** One run of one task. `usage` includes its earlier turns. */
export type Trial = Pick<RunResult, "outcome" | "assurance" | "stopReason" | "usage"> & {
  taskId: string;
  runId: string;
  earlierRunIds: string[];
  agent: AgentRef;
  passed: boolean;
  neededPerson: boolean;
  fault?: Fault;
  /** Given for a task that names its route. */
  route?: { expected: string; taken?: string; correct: boolean };
  ms: number;
};

export async function runTrial(
  client: Client,
  { id: taskId, route: expected, history = [], approvals, request, contract, plan, ...shared }: EvalTask,
  { agent: name, ...limits }: { agent: AgentName | undefined; timeoutMs: number; signal: AbortSignal },
): Promise<Trial> {
  const conversationId = history.length > 0 ? `eval-${ulid()}` : undefined;
  const input = { ...shared, agentId: name?.id, agentVersion: name?.version, conversationId };
  const options = { ...limits, approvals };
  const earlier: Turn[] = [];
  for (const request of history) earlier.push(await runTurn(client, { ...input, request }, options));
  const turn = await runTurn(client, { ...input, request, contract, plan }, options);

  const { runId, agent, neededPerson } = turn;
  const { outcome, assurance, stopReason, usage } = turn.result;
  const [events = [], ...children] = await treeOf(client, runId);
  const decided = events.find((event) => event.type === "route.decided")?.data;
  const correct = expected === decided?.name || expected === decided?.route;
  return {
    taskId,
    runId,
    earlierRunIds: earlier.map(({ runId }) => runId),
    agent,
    passed: outcome === "completed" && assurance !== "none",
    outcome,
    assurance,
    stopReason,
    neededPerson,
    fault: outcome === "completed" ? undefined : diagnose(events, children).fault,
    route: expected === undefined ? undefined : { expected, taken: decided?.name ?? decided?.route, correct },
    usage: earlier.reduce((total, { result }) => addUsage(total, result.usage), usage),
    ms: (events.at(-1)?.at ?? 0) - (events[0]?.at ?? 0),
  };
}
