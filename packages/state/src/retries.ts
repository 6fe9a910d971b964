import { type EventData, event, type ModelError, type NewEvent } from "#contracts";
import type { OpenRequest, TaskState } from "./run.ts";
import { backoffMs, withJitter } from "./timers.ts";

/** How often a request is tried, for each transient error. Any other is final. */
const TRIES: Partial<Record<ModelError["code"], number>> = {
  rate_limit: 8,
  unavailable: 5,
  stalled: 3,
  incomplete: 5,
  interrupted: 8,
};

const LONGEST_RETRY_AFTER_MS = 3_600_000;

/** The error is about the provider, and not about the request. */
export function isOutage({ code }: ModelError): boolean {
  return code === "unavailable" || code === "rate_limit";
}

/** An outage is waited out for `forMs`. With a fallback model at hand, it gets only the usual tries. */
export type OutagePolicy = { forMs: number; hasFallback: boolean };

type Details = Omit<EventData<"model.failed">, "taskId" | "request" | "retryAt" | "outage">;

/** Closes the task's open request. A retry is a timer in the log, so no worker sleeps for it. */
export function failRequest(
  task: TaskState,
  open: OpenRequest,
  details: Details,
  now: number,
  policy?: OutagePolicy,
): NewEvent<"model.failed"> {
  const { code, retryAfterMs = 0 } = details.error;
  const { count = 0, inOutage = 0 } = task.failure ?? {};
  const failed = { taskId: task.id, request: open.request, ...details };
  const hasTries = (used: number) => used + 1 < (TRIES[code] ?? 0) && retryAfterMs <= LONGEST_RETRY_AFTER_MS;

  if (!policy || !isOutage(details.error)) {
    const failures = count - inOutage;
    const retryAt = hasTries(failures) ? now + Math.max(retryAfterMs, backoffMs(failures + 1)) : undefined;
    return event("model.failed", { ...failed, retryAt });
  }
  const leftMs = (task.outageSince ?? now) + policy.forMs - now;
  const goesOn = retryAfterMs < leftMs && (!policy.hasFallback || hasTries(inOutage));
  const pauseMs = Math.max(retryAfterMs, withJitter(backoffMs(inOutage + 1), `${open.expiresAt}/${now}`));
  const retryAt = goesOn ? now + Math.min(pauseMs, leftMs) : undefined;
  return event("model.failed", { ...failed, outage: true, retryAt });
}
