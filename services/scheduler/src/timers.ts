import { event, type NewEvent } from "#contracts";
import { MAX_BLOCKED_MS } from "#runtime";
import {
  type Call,
  failRequest,
  finishCall,
  isHard,
  isInDoubt,
  type OpenRequest,
  type RunState,
  resultOfWait,
  type TaskState,
  type Timer,
  timersOf,
  unfold,
} from "#state";

/** What the heartbeats say of a worker. One is unsteady while it is blocked or cut off, and shortly after. */
export type Health = "steady" | "unsteady" | "silent";

/** What the passing of time, and the health of its workers, does to a run. */
export function tick(run: RunState, now: number, healthOf: (worker: string) => Health): NewEvent[] {
  return unfold(run, now, (run) => {
    for (const timer of timersOf(run)) {
      const ending =
        timer.kind === "request" || timer.kind === "attempt" ? endOf(run, timer, now, healthOf) : undefined;
      if (timer.kind === "request" && ending) return [expireRequest(timer.task, timer.request, ending, now)];
      if (timer.kind === "attempt" && ending)
        return [expireAttempt(timer.call, timer.running.attempt, ending)];
      if (timer.kind !== "request" && timer.kind !== "attempt" && timer.at <= now)
        return [fire(run, timer, now)];
    }
    return [];
  });
}

type Held = Extract<Timer, { kind: "request" | "attempt" }>;
type Ending = "worker_silent" | "timeout" | "aborted";

/** Only these reasons end another process's claim. A slow worker that is alive keeps it. */
function endOf(
  run: RunState,
  timer: Held,
  now: number,
  healthOf: (worker: string) => Health,
): Ending | undefined {
  const health = healthOf(timer.kind === "request" ? timer.request.worker : timer.running.worker);
  if (health === "silent") return "worker_silent";
  // An unsteady worker may have a result that it has had no chance to record.
  if (timer.at + (health === "steady" ? 0 : MAX_BLOCKED_MS) <= now) return "timeout";
  return run.stopping?.graceOver ? "aborted" : undefined;
}

const EXPLANATIONS: Record<Ending, string> = {
  worker_silent: "its worker fell silent",
  timeout: "it passed its timeout",
  aborted: "the run was stopped",
};

function expireRequest(task: TaskState, request: OpenRequest, ending: Ending, now: number): NewEvent {
  const error = { code: "interrupted", message: `No reply was recorded: ${EXPLANATIONS[ending]}.` } as const;
  return failRequest(task, request, { error }, now);
}

function expireAttempt({ callId }: Call, attempt: number, reason: Ending): NewEvent {
  return event("attempt.expired", { callId, attempt, reason, detail: EXPLANATIONS[reason] });
}

function fire(run: RunState, timer: Exclude<Timer, Held>, now: number): NewEvent {
  switch (timer.kind) {
    case "deadline":
      return event("run.stopping", { reason: "deadline", detail: "The run's deadline has passed." });
    case "grace":
    case "start":
      return event("timer.fired", { timer: timer.kind });
    case "wait":
      return endWait(run, timer.call, now);
    case "request_retry":
      return event("timer.fired", { timer: "request", taskId: timer.task.id });
    case "call_retry":
      return event("timer.fired", { timer: "call", callId: timer.call.callId });
    case "approval":
      return event("approval.decided", { callId: timer.call.callId, decision: "expired", by: "timeout" });
  }
}

/** Outside work that has not reported back is an interrupted side effect like any other. */
function endWait(run: RunState, call: Call, now: number): NewEvent {
  if (!isInDoubt(call)) return finishCall(call, resultOfWait(call, now));
  const reason = isHard(run.stopping?.reason) ? "aborted" : "timeout";
  return event("wait.expired", { callId: call.callId, reason });
}
