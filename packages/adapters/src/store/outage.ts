import { nameOf, type Rebuff } from "#runtime";
import { backoffMs, withJitter } from "#state";

/*
 * A circuit breaker for one model. While it is open, one request at a time is let through, ever more rarely, to
 * probe the provider. Once one is answered, the number of requests at once may double each second.
 */

export type Outage = {
  /** The runs that were turned away since the last answer, up to `RUNS_TO_OPEN`. */
  failed: string[];
  probes: number;
  probeAt: number;
  recoveredAt?: number;
};

/** One run's failures may be its own request's fault, which must not hold up the others. */
const RUNS_TO_OPEN = 3;
/** The run that was told to stay away for longer does so. A probe a minute harms no provider. */
const LONGEST_PAUSE_MS = 60_000;
const RAMP = { from: 4, doublesEveryMs: 1_000, lastsMs: 10_000 };

const NONE: Outage = { failed: [], probes: 0, probeAt: 0 };

export function isDown(outage: Outage | undefined): boolean {
  return (outage?.failed.length ?? 0) >= RUNS_TO_OPEN;
}

/** How many requests may be open while the provider recovers. */
export function rampOf(outage: Outage | undefined, now: number): number {
  const ageMs = now - (outage?.recoveredAt ?? -Infinity);
  return ageMs < RAMP.lastsMs ? RAMP.from * 2 ** Math.floor(ageMs / RAMP.doublesEveryMs) : Infinity;
}

export function afterProbe(outage: Outage, now: number): Outage {
  const probes = outage.probes + 1;
  return { ...outage, probes, probeAt: now + withJitter(backoffMs(probes, 1_000), String(now)) };
}

export function afterReport(before: Outage | undefined, rebuff: Rebuff | undefined, now: number) {
  const { failed, recoveredAt } = before ?? NONE;
  const wasDown = isDown(before);
  if (!rebuff) {
    const after = { ...NONE, recoveredAt: wasDown ? now : recoveredAt };
    return rampOf(after, now) < Infinity ? after : undefined;
  }
  const counted = {
    ...NONE,
    ...before,
    failed: [...new Set([...failed, nameOf(rebuff.run)])].slice(0, RUNS_TO_OPEN),
  };
  if (!isDown(counted)) return counted;
  const after = wasDown ? counted : afterProbe(counted, now);
  const askedFor = now + Math.min(rebuff.retryAfterMs ?? 0, LONGEST_PAUSE_MS);
  return { ...after, probeAt: Math.max(after.probeAt, askedFor) };
}
