import type { Runtime, Subscription } from "#runtime";
import { Alarm } from "./alarm.ts";

const RETRY_MS = 1_000;

/** `wake` cuts the pause short. */
export type Polling = Subscription & { wake: () => void };

/** Runs `turn` again and again, each time after the pause that it returns. `what` names its work in the log. */
export function startPolling({ clock, logger }: Runtime, what: string, turn: () => Promise<number>): Polling {
  const alarm = new Alarm(clock);
  let stopped = false;

  async function poll() {
    while (!stopped) {
      const pauseMs = await turn().catch((err: unknown) => {
        logger.warn({ err }, `${what} are held up, and go on from where they were`);
        return RETRY_MS;
      });
      await alarm.sleep(pauseMs);
    }
  }

  const running = poll();
  return {
    wake: () => alarm.ring(),
    stop() {
      stopped = true;
      alarm.ring();
      return running;
    },
  };
}
