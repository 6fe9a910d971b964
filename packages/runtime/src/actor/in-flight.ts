import type { RunKey } from "#contracts";
import type { RunState } from "#state";
import { nameOf, repeat } from "../ports/index.ts";
import type { ClaimedWork } from "./decision.ts";
import type { Runtime } from "./runtime.ts";
import { INTERRUPT_TOPIC } from "./signals.ts";

type InFlight = { claimed: RunState; work: ClaimedWork; controller: AbortController; since: number };

/** The signal for a stop can be lost, so one query asks this often which of all these runs have moved. */
const POLL_MS = 1_000;

/** Carries out what this process has claimed, and aborts what its run no longer wants. */
export function trackInFlight({ store, runs, bus, clock, logger }: Runtime) {
  const inFlight = new Set<InFlight>();
  const warn = (err: unknown) => logger.warn({ err }, "could not review work in flight");

  function review({ claimed, work, controller }: InFlight, run: RunState | undefined): void {
    if (run && run.seq >= claimed.seq && !work.isWanted(run)) controller.abort();
  }

  async function onInterrupt(key: RunKey): Promise<void> {
    const items = [...inFlight].filter(
      ({ claimed }) => claimed.runId === key.runId && nameOf(claimed) === nameOf(key),
    );
    const run = items.length > 0 ? await runs.load(key) : undefined;
    for (const item of items) review(item, run);
  }

  async function poll(): Promise<void> {
    const items = [...inFlight].filter(({ since }) => clock.now() - since >= POLL_MS / 2);
    const ends = items.length > 0 ? await store.log.endsOf(items.map(({ claimed }) => claimed)) : [];
    for (const [index, item] of items.entries()) {
      const { seq = 0 } = ends[index] ?? {};
      if (seq > item.claimed.seq && inFlight.has(item))
        review(item, await runs.atLeast({ ...item.claimed, seq }));
    }
  }

  const stopListening = bus.listen(INTERRUPT_TOPIC, (key) => void onInterrupt(key as RunKey).catch(warn));
  const polling = repeat(clock, POLL_MS, () => poll().catch(warn));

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
