import { RateLimiterMemory } from "rate-limiter-flexible";
import { SuretyError } from "#base";
import { KEYLESS_PER_SECOND } from "../settings.ts";
import type { Caller } from "./callers.ts";

export class RateLimit {
  /** Only counts: the limit differs by caller. */
  readonly #requests = new RateLimiterMemory({ points: Number.MAX_SAFE_INTEGER, duration: 1 });
  readonly #messages = new RateLimiterMemory({ points: Number.MAX_SAFE_INTEGER, duration: 60 });
  readonly #keyless = new RateLimiterMemory({ points: Number.MAX_SAFE_INTEGER, duration: 1 });

  /** Only a look-up tells whether a key is valid, so a request is checked before that, and counted after it. */
  async checkKeyless(address: string): Promise<void> {
    const counted = await this.#keyless.get(address);
    if (counted && counted.msBeforeNext > 0 && counted.consumedPoints >= KEYLESS_PER_SECOND) {
      throw new SuretyError(
        "rate_limited",
        `An address may send ${KEYLESS_PER_SECOND} requests a second without a valid key. Slow down.`,
      );
    }
  }

  async countKeyless(address: string): Promise<void> {
    await this.#keyless.consume(address);
  }

  /** Counts by user and conversation, because a page gets a fresh token by reloading. */
  async countMessage({
    workspaceId,
    userId,
    conversation,
    limits: { messagesPerMinute },
  }: Caller): Promise<void> {
    if (messagesPerMinute === undefined) return;
    const { consumedPoints } = await this.#messages.consume(
      JSON.stringify([workspaceId, userId, conversation?.id]),
    );
    if (consumedPoints > messagesPerMinute)
      throw new SuretyError(
        "rate_limited",
        `A user may send ${messagesPerMinute} messages a minute. Slow down.`,
      );
  }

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
