import { sleep, UnavailableError } from "../ports/index.ts";
import type { Environment } from "./environment.ts";

const WARN_EVERY_MS = 10_000;

type Watch = {
  /** Ends the tries. */
  signal?: AbortSignal;
  /** Told at the first failure, and then every ten seconds. */
  onOutage?: (error: UnavailableError) => void;
};

/** Tries again for as long as the store is out of reach, up to the environment's `maxOutageMs`. */
export async function retryOutages<Value>(
  { clock, maxOutageMs = Infinity }: Pick<Environment, "clock" | "maxOutageMs">,
  job: () => Promise<Value>,
  { signal, onOutage }: Watch = {},
): Promise<Value> {
  const giveUpAt = clock.now() + maxOutageMs;
  let tellAt = 0;
  for (let pauseMs = 20; ; pauseMs = Math.min(pauseMs * 2, 500)) {
    try {
      return await job();
    } catch (error) {
      if (!(error instanceof UnavailableError) || clock.now() >= giveUpAt) throw error;
      if (clock.now() >= tellAt) {
        onOutage?.(error);
        tellAt = clock.now() + WARN_EVERY_MS;
      }
      await sleep(clock, pauseMs);
      if (signal?.aborted) throw error;
    }
  }
}
