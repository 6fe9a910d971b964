import {
  type AgentRef,
  estimateTokens,
  type Outcome,
  type RequestPurpose,
  type RunEvent,
  type TokenUsage,
  type UsageSummary,
} from "#contracts";
import { addUsage, findCall, inheritedCount, NO_USAGE, type RunState, reduce } from "#state";

type Place = { seq: number; taskId: string };

export type RequestCost = Place & {
  request: number;
  purpose: RequestPurpose;
  model: string;
  usage?: TokenUsage;
};

/** A tool costs nothing by itself. Its result does, each time that a later request carries it. */
export type CallCost = Place & {
  callId: string;
  tool: string;
  arguments: unknown;
  /** An estimate. */
  resultTokens: number;
  timesSent: number;
};

export type ChildCost = Place & { runId: string; agent: AgentRef; outcome?: Outcome; usage?: UsageSummary };

/** Every list is in the order of the run. */
export type Costs = {
  total: UsageSummary;
  /** The part of `total` that a fork's original had spent. */
  inherited?: UsageSummary;
  /** With their children. They add up to `total`. */
  tasks: { taskId: string; usage: UsageSummary }[];
  requests: RequestCost[];
  calls: CallCost[];
  children: ChildCost[];
};

export function costsOf(history: readonly RunEvent[]): Costs {
  const tasks = new Map<string, UsageSummary>();
  const children = new Map<string, ChildCost>();
  const calls: CallCost[] = [];
  const inheritsTo = inheritedCount(history);
  let inherited: UsageSummary | undefined;
  let run: RunState | undefined;

  for (const event of history) {
    const { type, data, seq } = event;
    const call = run && "callId" in data && data.callId ? findCall(run, data.callId) : undefined;
    const before = run?.usage ?? NO_USAGE;
    run = reduce(run, event);
    if (seq === inheritsTo) inherited = run.usage;
    const taskId = "taskId" in data ? data.taskId : call?.taskId;
    if (taskId === undefined) continue;
    if (run.usage !== before)
      tasks.set(taskId, addUsage(tasks.get(taskId) ?? NO_USAGE, growth(before, run.usage)));

    if (type === "tool.finished" && call?.origin === "model") {
      const { callId, tool } = call;
      const resultTokens = estimateTokens(data.observation);
      calls.push({ seq, taskId, callId, tool, arguments: call.arguments, resultTokens, timesSent: 0 });
    }
    if (type === "child.started")
      children.set(data.runId, { seq, taskId, runId: data.runId, agent: data.agent });
    if (type === "child.finished")
      Object.assign(children.get(data.runId) ?? {}, { outcome: data.outcome, usage: data.usage });
  }
  countSends(history, calls);
  return {
    total: run?.usage ?? NO_USAGE,
    inherited,
    tasks: [...tasks].map(([taskId, usage]) => ({ taskId, usage })),
    requests: requestCosts(history),
    calls,
    children: [...children.values()],
  };
}

function growth(before: UsageSummary, { estimated, ...after }: UsageSummary): Partial<UsageSummary> {
  const names = Object.keys(after) as (keyof typeof after)[];
  return {
    ...Object.fromEntries(names.map((name) => [name, (after[name] ?? 0) - (before[name] ?? 0)])),
    estimated,
  };
}

function requestCosts(history: readonly RunEvent[]): RequestCost[] {
  const requests = new Map<number, RequestCost>();
  for (const { type, data, seq } of history) {
    if (type === "model.requested") {
      const { request, taskId, purpose, model } = data;
      requests.set(request, { seq, taskId, request, purpose, model });
    } else if (type === "model.responded" || type === "model.failed")
      Object.assign(requests.get(data.request) ?? {}, { usage: data.usage });
  }
  return [...requests.values()];
}

function countSends(history: readonly RunEvent[], calls: CallCost[]): void {
  for (const { type, data } of history) {
    if (type !== "model.requested" || !data.manifest.history) continue;
    const { from, to } = data.manifest.history;
    for (const call of calls)
      if (call.taskId === data.taskId && call.seq >= from && call.seq <= to) call.timesSent++;
  }
}
