import type { RunKey } from "#contracts";
import type { RunState } from "#state";
import { nameOf, repeat } from "../ports/index.ts";
import type { ClaimedWork } from "./decision.ts";
import type { Runtime } from "./runtime.ts";
import { INTERRUPT_TOPIC } from "./signals.ts";

type InFlight = { claimed: RunState; work: ClaimedWork; controller: AbortController; since: number };

/** The signal for a stop can be lost, so runs with work in flight are also polled. */
const POLL_MS = 1_000;

/** Carries out what this process has claimed, and aborts what its run no longer wants. */
export function trackInFlight({ runs, bus, clock, logger }: Runtime) {
  const inFlight = new Set<InFlight>();

  async function review(concerned: (item: InFlight) => boolean): Promise<void> {
    const byRun = new Map([...inFlight].filter(concerned).map(({ claimed }) => [nameOf(claimed), claimed]));
    for (const [name, key] of byRun) {
      const run = await runs
        .load(key)
        .catch((err: unknown) => logger.warn({ err }, "could not review work in flight"));
      for (const { claimed, work, controller } of inFlight) {
        if (run && nameOf(claimed) === name && run.seq >= claimed.seq && !work.isWanted(run))
          controller.abort();
      }
    }
  }

  const stopListening = bus.listen(INTERRUPT_TOPIC, (key) => {
    void review(({ claimed }) => nameOf(claimed) === nameOf(key as RunKey));
  });
  const polling = repeat(clock, POLL_MS, () => review(({ since }) => clock.now() - since >= POLL_MS / 2));

  return {
    async perform(claimed: RunState, work: ClaimedWork): Promise<void> {
      const item = { claimed, work, controller: new AbortController(), since: clock.now() };
      inFlight.add(item);
      try {
        await work.run({
          signal: item.controller.signal,
          settle: async (decide) => {
            await runs.settle(claimed, decide);
          },
        });
      } catch (error) {
        item.controller.abort();
        await runs
          .settle(claimed, work.abandon(error))
          .catch((err: unknown) => logger.warn({ err }, "a claim is left to expire"));
        throw error;
      } finally {
        inFlight.delete(item);
      }
    },
    async stop(): Promise<void> {
      stopListening();
      await polling.stop();
    },
  };
}
