import { RateLimiterMemory } from "rate-limiter-flexible";
import { SuretyError } from "#base";
import type { Caller } from "./callers.ts";

export class RateLimit {
  /** Only counts: the limit differs by caller. */
  readonly #requests = new RateLimiterMemory({ points: Number.MAX_SAFE_INTEGER, duration: 1 });

  async count({ id, limits: { requestsPerSecond } }: Caller): Promise<void> {
    const { consumedPoints } = await this.#requests.consume(id);
    if (consumedPoints > requestsPerSecond) {
      throw new SuretyError(
        "rate_limited",
        `This key may send ${requestsPerSecond} requests a second. Slow down.`,
      );
    }
  }
}

/** Counts what each caller has open. */
export class Occupancy {
  readonly #what: string;
  readonly #open = new Map<string, number>();

  constructor(what: string) {
    this.#what = what;
  }

  /** Returns the function that gives the place back. Call it once. */
  enter(callerId: string, max: number): () => void {
    const count = this.#open.get(callerId) ?? 0;
    if (count >= max) {
      throw new SuretyError(
        "rate_limited",
        `This key may have ${max} ${this.#what} open. Wait for one to end.`,
      );
    }
    this.#open.set(callerId, count + 1);
    return () => {
      const left = (this.#open.get(callerId) ?? 1) - 1;
      if (left > 0) this.#open.set(callerId, left);
      else this.#open.delete(callerId);
    };
  }
}
