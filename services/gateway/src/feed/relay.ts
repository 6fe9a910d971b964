import {
  type FeedLead,
  type FeedMessage,
  type FeedSource,
  keyOf,
  nameOf,
  type PublicSubjects,
  type Runtime,
  type Subscription,
  type UnparsedEvent,
} from "#runtime";
import { Alarm } from "../alarm.ts";
import { cloudEventOf } from "./cloud-event.ts";

const BATCH = 1000;
const ERASED_AT_ONCE = 50;
/** The feed's delay, and what lets events gather into batches that cost the runs little. */
const PAUSE_MS = 250;
const RETRY_MS = 1000;

/**
 * Carries events from the log to the feed. A run is marked as published only after NATS has stored its
 * events, so a crash repeats some and loses none. One gateway leads at a time, which keeps repeats rare.
 */
export function startRelay(
  { clock, logger }: Runtime,
  source: FeedSource,
  nats: PublicSubjects,
): Subscription {
  const alarm = new Alarm(clock);
  let stopped = false;
  let eraseAt = 0;

  async function relayBatch(): Promise<number> {
    const events = await source.unpublished(BATCH);
    if (events.length === 0) return 0;
    const runs = byRun(events);
    await nats.publishEvents(runs);
    const lastEvents = runs.flatMap((messages) => messages.slice(-1)).map(({ event }) => event);
    await source.markPublished(lastEvents.map((event) => ({ ...keyOf(event), seq: event.seq })));
    return events.length;
  }

  /** Between batches, so that no event which was read before its purge is published after this. */
  async function eraseBatch(): Promise<number> {
    if (clock.now() < eraseAt) return 0;
    try {
      const runs = await source.leftovers(ERASED_AT_ONCE);
      if (runs.length > 0) {
        await nats.eraseRuns(runs);
        await source.markErased(runs);
      }
      if (runs.length === ERASED_AT_ONCE) return runs.length;
    } catch (err) {
      logger.warn({ err }, "Purged runs are still on the feed, and will be erased when NATS allows it");
    }
    eraseAt = clock.now() + RETRY_MS;
    return 0;
  }

  /** A failure gives up the lead, since another gateway may still reach NATS. */
  async function relayWhileLeading(lead: FeedLead) {
    let leading = true;
    void lead.lost.then(() => (leading = false));
    try {
      while (leading && !stopped) {
        const [relayed, erased] = [await relayBatch(), await eraseBatch()];
        if (relayed < BATCH / 2 && erased === 0) await alarm.sleep(PAUSE_MS);
      }
      if (leading) await relayBatch();
    } finally {
      await lead.release();
    }
  }

  async function relay() {
    while (!stopped) {
      try {
        const lead = await source.lead();
        if (lead) await relayWhileLeading(lead);
      } catch (err) {
        logger.warn({ err }, "The feed is held up, and goes on from where it was");
      }
      if (!stopped) await alarm.sleep(RETRY_MS);
    }
  }

  const running = relay();
  return {
    stop() {
      stopped = true;
      alarm.ring();
      return running;
    },
  };
}

function byRun(events: UnparsedEvent[]): FeedMessage[][] {
  const runs = new Map<string, FeedMessage[]>();
  for (const event of events) {
    const name = nameOf(event);
    const messages = runs.get(name) ?? [];
    messages.push({ event, cloudEvent: cloudEventOf(event) });
    runs.set(name, messages);
  }
  return [...runs.values()];
}
