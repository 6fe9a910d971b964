import { brief } from "#base";
import type { Approval, RunStatus, RunView, Sleep, Wait } from "#contracts";
import { attributionOf } from "./attribution.ts";
import type { Call, RunState, TaskState } from "./run.ts";
import { stopOfCall } from "./stopping.ts";
import { activeTasks, rootOf } from "./tasks.ts";
import { workersOf } from "./timers.ts";
import { isoTime } from "./waits.ts";
import { awaitsApproval, dueWork, isSleeping } from "./work.ts";

export function approvalIdOf(runId: string, callId: string): string {
  return `${runId}.${callId}`;
}

export function parseApprovalId(approvalId: string): { runId: string; callId: string } {
  const [runId = "", ...rest] = approvalId.split(".");
  return { runId, callId: rest.join(".") };
}

/** The approvals that the run itself waits for. Its children have their own. */
export function approvalsOf(run: RunState): Approval[] {
  const about = { runId: run.runId, ...attributionOf(run.input) };
  return run.calls.flatMap((call) => {
    const { callId, approval } = call;
    if (!approval || approval.decided || stopOfCall(run, call)) return [];
    const { approvalId: id, tool, arguments: args, reason, requestedAt, expiresAt } = approval;
    return [
      { id, ...about, callId, tool, arguments: args, reason, messages: run.messages, requestedAt, expiresAt },
    ];
  });
}

const QUEUES: Record<string, string> = {
  folder: "It is in the queue for its part of the folder.",
  conversation: "It is in the queue for its turn in the conversation.",
  slot: "It is in the queue for a place among the workspace's runs at work.",
};

function waitOf(call: Call): Wait[] {
  if (awaitsApproval(call)) {
    return [{ for: "approval", description: `${call.tool} needs approval ${call.approval?.approvalId}.` }];
  }
  if (call.question !== undefined) return [{ for: "input", description: brief(call.question, 500) }];
  if (call.child?.runId) {
    const { runId, suspended } = call.child;
    return [{ for: "child", description: `Run ${runId} is ${suspended ? "asleep" : "at work"}.` }];
  }
  if (call.wait) return [describeWait(call.wait)];
  const cause = call.lost?.reason === "failed" ? "failed" : "was interrupted";
  return call.retryAt
    ? [{ for: "retry", description: `${call.tool} ${cause}, and is taken up again soon.` }]
    : [];
}

export function describeWait({ signal, until }: NonNullable<Call["wait"]>): Wait {
  const end = until === undefined ? "" : ` until ${isoTime(until)}`;
  return signal === undefined
    ? { for: "sleep", description: `It sleeps${end}.`, until }
    : {
        for: "signal",
        description: `It waits for the signal ${JSON.stringify(signal)}${end}.`,
        until,
        signal,
      };
}

function waitForModel({ permit, retryAt, failure, outageSince }: TaskState): Wait[] {
  const cause = failure ? ` ${failure.error.message}` : "";
  if (permit?.reason === "limits" && !permit.held)
    return [{ for: "model", description: `It is in the queue for ${permit.model}, which is at its limits.` }];
  if (outageSince && (retryAt ?? permit?.held === false)) {
    const description = `The model's provider has turned requests away since ${isoTime(outageSince)}.${cause}`;
    return [{ for: "retry", description }];
  }
  return retryAt ? [{ for: "retry", description: `The model request failed:${cause}` }] : [];
}

export function waitsOf(run: RunState): Wait[] {
  if (run.result) return [];
  const until = run.startsAt;
  return [
    ...(until ? [{ for: "start", description: `It starts at ${isoTime(until)}.`, until } as const] : []),
    ...run.calls.flatMap(waitOf),
    ...activeTasks(run).flatMap(waitForModel),
    ...run.locks.flatMap(({ id, held }): Wait[] =>
      held ? [] : [{ for: "lock", description: QUEUES[id] ?? id }],
    ),
    ...run.deferred.map(({ reason }): Wait => ({ for: "worker", description: reason })),
  ];
}

export function sleepOf(run: RunState): Sleep | undefined {
  if (!isSleeping(run)) return undefined;
  const ends = [run.startsAt, ...run.calls.map(({ wait }) => wait?.until)].filter((at) => at !== undefined);
  const signals = [...new Set(run.calls.flatMap(({ wait }) => wait?.signal ?? []))];
  return {
    ...(ends.length > 0 && { until: Math.min(...ends) }),
    ...(signals.length > 0 && { signals }),
  };
}

export function statusOf(run: RunState): RunStatus {
  if (run.result) return "finished";
  const canMove = dueWork(run).some(
    ({ kind, key }) => kind !== "lock" && !run.deferred.some(({ work }) => work === key),
  );
  const moves = canMove || workersOf(run).length > 0;
  if (rootOf(run).status === "queued" && run.deferred.length === 0) return "queued";
  return moves ? "running" : "waiting";
}

export function viewOf(run: RunState): RunView {
  const waiting = waitsOf(run);
  return {
    runId: run.runId,
    status: statusOf(run),
    ...attributionOf(run.input),
    ...(waiting.length > 0 && { waiting }),
    ...(run.result && { result: run.result }),
  };
}
