import { sleep, UnavailableError } from "../ports/index.ts";
import type { Environment } from "./environment.ts";

/** Tries again for as long as the store is out of reach, up to the environment's `maxOutageMs`. */
export async function retryOutages<Value>(
  { clock, maxOutageMs = Infinity }: Environment,
  job: () => Promise<Value>,
): Promise<Value> {
  const giveUpAt = clock.now() + maxOutageMs;
  for (let pauseMs = 20; ; pauseMs = Math.min(pauseMs * 2, 500)) {
    try {
      return await job();
    } catch (error) {
      if (!(error instanceof UnavailableError) || clock.now() >= giveUpAt) throw error;
      await sleep(clock, pauseMs);
    }
  }
}
