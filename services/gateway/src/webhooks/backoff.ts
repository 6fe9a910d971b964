import { type AttemptResult, type Delivery, sha256 } from "#runtime";

const FIRST_PAUSE_MS = 1_000;
const LONGEST_PAUSE_MS = 3_600_000;
/** Their pauses add up to just over a day. A count, unlike a time, isn't used up while no gateway runs. */
const MAX_FAILURES = 36;

export type Attempt = NonNullable<Delivery["lastAttempt"]>;

/** What a delivery becomes after an attempt, which has just ended. */
export function resultOf(delivery: Pick<Delivery, "id" | "failures">, lastAttempt: Attempt): AttemptResult {
  const { statusCode = 0, at } = lastAttempt;
  if (statusCode >= 200 && statusCode < 300) return { status: "delivered", failures: 0, lastAttempt };
  const failures = delivery.failures + 1;
  if (failures >= MAX_FAILURES) return { status: "failed", failures, lastAttempt };
  const pauseMs = Math.min(FIRST_PAUSE_MS * 2 ** delivery.failures, LONGEST_PAUSE_MS);
  // Up to a tenth more, by the delivery's id, so that those that failed together don't come back together.
  const jitter = 1 + Number.parseInt(sha256(delivery.id).slice(0, 2), 16) / 2560;
  return { status: "pending", failures, lastAttempt, nextAttemptAt: at + Math.round(pauseMs * jitter) };
}
