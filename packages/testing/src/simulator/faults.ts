import type { Random } from "./random.ts";

/** How likely each fault is at its worst, at each point where it can happen. */
const WORST = {
  /** Before and after each commit, post, effect and acknowledgement. */
  crash: 0.015,
  freeze: 0.015,
  /** For each commit. */
  lostReply: 0.2,
  lateCommit: 0.1,
  /** For each message. A delay reorders. */
  lostMessage: 0.15,
  repeatedMessage: 0.3,
  delayedMessage: 0.3,
  /** For each request to a model, or to the outside world. */
  modelError: 0.2,
  silentOutside: 0.3,
  brokenConnection: 0.3,
  /** For each call of a tool: it ends its process. */
  exit: 0.1,
  /** For each second. */
  kill: 0.3,
  pause: 0.3,
  block: 0.3,
  drain: 0.4,
  partition: 0.2,
  outage: 0.1,
  providerOutage: 0.1,
  /** For each simulation. */
  upgrade: 1,
};

export type Fault = keyof typeof WORST;

/**
 * The faults of one simulation. Each kind is off for half of the seeds: with all of them always on, runs
 * would fail too early to reach the rarer states.
 */
export class Faults {
  readonly struck: Partial<Record<Fault, number>> = {};
  readonly #random: Random;
  readonly #rates = new Map<string, number>();

  constructor(random: Random) {
    this.#random = random;
    for (const [fault, worst] of Object.entries(WORST))
      if (random.chance(0.5)) this.#rates.set(fault, worst * random.next());
  }

  /** `weight` makes it likelier at a point that is rare and dangerous. */
  strikes(fault: Fault, weight = 1): boolean {
    if (!this.#random.chance(weight * (this.#rates.get(fault) ?? 0))) return false;
    this.struck[fault] = (this.struck[fault] ?? 0) + 1;
    return true;
  }

  heal(): void {
    this.#rates.clear();
  }
}
