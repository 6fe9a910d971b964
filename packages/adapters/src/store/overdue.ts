import type { Head } from "#state";

export const STALL_MS = 2_000;
export const LONGEST_PAUSE_MS = 30_000;

/** When the sweep first offers a run whose last event was at `updatedAt`. */
export function firstOfferAt({ busy, wakeAt }: Head, updatedAt: number): number | undefined {
  return busy ? Math.min(updatedAt + STALL_MS, wakeAt ?? Infinity) : wakeAt;
}

/** When it offers the run again, having done so `offers` times before `now`. */
export function nextOfferAt(now: number, offers: number, wakeAt: number | undefined): number {
  const afterPause = now + Math.min(STALL_MS * 2 ** offers, LONGEST_PAUSE_MS);
  return wakeAt !== undefined && wakeAt > now ? Math.min(wakeAt, afterPause) : afterPause;
}
