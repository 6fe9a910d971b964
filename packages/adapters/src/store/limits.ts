import type { PermitRequest, Permits } from "#runtime";

/** A longer pause between two beats ends a worker's steady time. */
export const GAP_MS = 3_000;
/** A worker that has been silent for this long loses its permits. */
export const SILENT_MS = 5_000;
export const MINUTE_MS = 60_000;
const BUSY_RETRY_MS = 100;

/** A model's open requests, and what it was sent in the last minute. */
export type Load = { open: number; requests: number; tokens: number; oldestAgeMs: number };

export function admit(
  { limits, tokens }: PermitRequest,
  load: Load,
): Awaited<ReturnType<Permits["acquire"]>> {
  const { concurrency = Infinity, requestsPerMinute = Infinity, tokensPerMinute = Infinity } = limits;
  const minuteIsFull =
    load.requests >= requestsPerMinute || (load.requests > 0 && load.tokens + tokens > tokensPerMinute);
  if (minuteIsFull) {
    const untilOldestLeaves = Math.max(1, Math.ceil(MINUTE_MS - load.oldestAgeMs));
    // An open request may use less than its estimate, which makes room sooner.
    return {
      granted: false,
      retryInMs: load.open > 0 ? Math.min(untilOldestLeaves, 1_000) : untilOldestLeaves,
    };
  }
  return load.open >= concurrency ? { granted: false, retryInMs: BUSY_RETRY_MS } : { granted: true };
}
