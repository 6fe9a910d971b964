import { type EventData, event, type ModelError, type NewEvent } from "#contracts";
import type { OpenRequest, TaskState } from "./run.ts";
import { backoffMs } from "./timers.ts";

/** How often a request is tried, for each transient error. Any other is final. */
const TRIES: Partial<Record<ModelError["code"], number>> = {
  rate_limit: 8,
  unavailable: 5,
  stalled: 3,
  incomplete: 5,
  interrupted: 8,
};

const LONGEST_RETRY_AFTER_MS = 3_600_000;

/** Closes the task's open request. A retry is a timer in the log, so no worker sleeps for it. */
export function failRequest(
  task: TaskState,
  { request }: OpenRequest,
  details: Omit<EventData<"model.failed">, "taskId" | "request" | "retryAt">,
  now: number,
): NewEvent<"model.failed"> {
  const { code, retryAfterMs = 0 } = details.error;
  const failures = (task.failure?.count ?? 0) + 1;
  const mayPass = failures < (TRIES[code] ?? 0) && retryAfterMs <= LONGEST_RETRY_AFTER_MS;
  const retryAt = mayPass ? now + Math.max(retryAfterMs, backoffMs(failures)) : undefined;
  return event("model.failed", { taskId: task.id, request, ...details, retryAt });
}
