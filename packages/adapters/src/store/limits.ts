import type { PermitRequest, Refusal } from "#runtime";
import { afterProbe, isDown, type Outage, rampOf } from "./outage.ts";

/** A longer pause between two beats ends a worker's steady time. */
export const GAP_MS = 3_000;
/** A worker that has been silent for this long loses its permits. */
export const SILENT_MS = 5_000;
export const MINUTE_MS = 60_000;
/** A grant of which its run has not heard for this long is given again. */
export const UNHEARD_MS = 1_000;
/** The most places that are granted at one go. */
export const MAX_GRANTS = 256;
const BUSY_RETRY_MS = 100;

/** A model's open requests, what it was sent in the last minute, and how its provider does. */
export type Load = {
  now: number;
  open: number;
  requests: number;
  tokens: number;
  oldestAgeMs: number;
  outage?: Outage;
};

/** `patientUntil` is when an outage stops holding it back. */
export type Candidate = Pick<PermitRequest, "limits" | "tokens"> & { patientUntil: number };

export function candidateOf({ limits, tokens, place }: PermitRequest, now: number): Candidate {
  return { limits, tokens, patientUntil: now + (place?.patienceMs ?? 0) };
}

/** The refusal of a request that has others ahead of it. */
export function behindOthers(outage: Outage | undefined): Refusal {
  return { granted: false, reason: isDown(outage) ? "outage" : "limits", retryInMs: BUSY_RETRY_MS };
}

/** Those in the queue wait for an outage to end, and this request doesn't. */
export function mayOvertake({ place }: PermitRequest, outage: Outage | undefined): boolean {
  return isDown(outage) && !place?.patienceMs;
}

/** The load with this request added, or why it has to wait. */
export function admit({ limits, tokens, patientUntil }: Candidate, load: Load): Load | Refusal {
  const { concurrency = Infinity, requestsPerMinute = Infinity, tokensPerMinute = Infinity } = limits;
  const { now, outage } = load;
  const isProbe = outage !== undefined && isDown(outage) && now < patientUntil;
  if (isProbe && now < outage.probeAt) return behindOthers(outage);

  const minuteIsFull =
    load.requests >= requestsPerMinute || (load.requests > 0 && load.tokens + tokens > tokensPerMinute);
  if (minuteIsFull) {
    const untilOldestLeaves = Math.max(1, Math.ceil(MINUTE_MS - load.oldestAgeMs));
    // An open request may use less than its estimate, which makes room sooner.
    const retryInMs = load.open > 0 ? Math.min(untilOldestLeaves, 1_000) : untilOldestLeaves;
    return { granted: false, reason: "limits", retryInMs };
  }
  if (load.open >= Math.min(concurrency, rampOf(outage, now))) return behindOthers(outage);
  return {
    ...load,
    open: load.open + 1,
    requests: load.requests + 1,
    tokens: load.tokens + tokens,
    outage: isProbe ? afterProbe(outage, now) : outage,
  };
}

/** As many from the front of the queue as there is room for. Nobody overtakes, so a large request doesn't starve. */
export function admitInOrder<Place extends Candidate>(queue: Place[], load: Load) {
  const admitted: Place[] = [];
  for (const place of queue) {
    const answer = admit(place, load);
    if ("granted" in answer) break;
    admitted.push(place);
    load = answer;
  }
  return { admitted, load };
}
