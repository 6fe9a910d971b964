import { ulid } from "ulid";
import type { Client } from "#client";
import { type AgentRef, EVAL_LABEL, type RunInput, type RunResult } from "#contracts";
import { diagnose, type Fault, treeOf } from "#diagnosis";
import { addUsage } from "#state";
import type { EvalTask } from "./tasks.ts";
import { type Limits, runTurn, type Turn } from "./turn.ts";

export type AgentName = { id: string; version?: string };

/** One run of one task. `usage` includes its earlier turns. */
export type Trial = Pick<RunResult, "outcome" | "assurance" | "stopReason" | "usage"> & {
  taskId: string;
  runId: string;
  earlierRunIds: string[];
  agent: AgentRef;
  passed: boolean;
  /** Some of its clauses were judged by a model. */
  judged: boolean;
  neededPerson: boolean;
  /** Why it did not pass. */
  reason?: string;
  fault?: Fault;
  /** Given for a task that names its route. */
  route?: { expected: string; taken?: string; correct: boolean };
  ms: number;
};

/** The input of the task's own turn. */
export function inputOf(task: EvalTask, agent: AgentName | undefined): RunInput {
  const { id: _, route: __, history: ___, approvals: ____, agentId, ...input } = task;
  return { ...input, agentId: agent?.id ?? agentId, agentVersion: agent?.version };
}

export async function runTrial(
  client: Client,
  task: EvalTask,
  { agent: name, ...limits }: { agent: AgentName | undefined } & Limits,
): Promise<Trial> {
  const { id: taskId, route: expected, history = [], approvals } = task;
  const conversationId = history.length > 0 ? `eval-${ulid()}` : undefined;
  const own = { ...inputOf(task, name), conversationId, labels: { ...EVAL_LABEL, "surety.task": taskId } };
  const { contract: _, plan: __, attachments: ___, ...shared } = own;
  const options = { ...limits, approvals };
  const earlier: Turn[] = [];
  for (const request of history) earlier.push(await runTurn(client, { ...shared, request }, options));
  // An earlier turn that lacked a stub has failed the task, since its history is then not the real one.
  const turn =
    earlier.find(({ result }) => result.stopReason === "no_stub") ?? (await runTurn(client, own, options));

  const { runId, agent, neededPerson } = turn;
  const { outcome, assurance, stopReason, usage, validation, unresolved } = turn.result;
  const passed = outcome === "completed" && assurance !== "none";
  const failed = validation.flatMap(({ status, clauseId, detail }) =>
    status === "failed" ? `${clauseId}: ${detail}` : [],
  );
  const reasons =
    stopReason === "no_stub" || failed.length === 0
      ? unresolved.map(({ description }) => description)
      : failed;
  const [events = [], ...children] = await treeOf(client, runId);
  const decided = events.find((event) => event.type === "route.decided")?.data;
  const correct = expected === decided?.name || expected === decided?.route;
  return {
    taskId,
    runId,
    earlierRunIds: earlier.map(({ runId }) => runId),
    agent,
    passed,
    judged: validation.some(({ method }) => method === "model-judged"),
    reason: passed ? undefined : reasons.join("; ") || "Nothing was checked.",
    outcome,
    assurance,
    stopReason,
    neededPerson,
    fault: outcome === "completed" ? undefined : diagnose(events, children).fault,
    route: expected === undefined ? undefined : { expected, taken: decided?.name ?? decided?.route, correct },
    usage: earlier
      .filter((each) => each !== turn)
      .reduce((total, { result }) => addUsage(total, result.usage), usage),
    ms: (events.at(-1)?.at ?? 0) - (events[0]?.at ?? 0),
  };
}
