import type { SuretyError } from "#base/errors";
import { Deadline } from "./deadline.ts";
import { GatewayError } from "./errors.ts";

const PASSING_STATUSES = [429, 502, 503, 504];

/** Pauses between tries for as long as a failure may pass, counted from the first. */
export class Backoff {
  readonly #forMs: number;
  readonly #signal: AbortSignal | undefined;
  #giveUpAt: number | undefined;
  #pauseMs = 50;

  constructor(forMs: number, signal?: AbortSignal) {
    this.#forMs = forMs;
    this.#signal = signal;
  }

  async pauseOrThrow(error: SuretyError): Promise<void> {
    this.#signal?.throwIfAborted();
    const refused = error instanceof GatewayError;
    const passes = refused ? PASSING_STATUSES.includes(error.status) : error.code === "unreachable";
    const pauseMs = Math.max(this.#pauseMs * (1 + Math.random()), (refused && error.retryAfterMs) || 0);
    this.#giveUpAt ??= Date.now() + this.#forMs;
    if (!passes || Date.now() + pauseMs > this.#giveUpAt) throw error;
    this.#pauseMs = Math.min(this.#pauseMs * 2, 1000);

    const pause = new Deadline(pauseMs, this.#signal);
    await new Promise((resolve) => pause.signal.addEventListener("abort", resolve));
    pause.end();
  }
}
