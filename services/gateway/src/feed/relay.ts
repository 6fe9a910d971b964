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

  async function relayBatch(): Promise<number> {
    const events = await source.unpublished(BATCH);
    if (events.length === 0) return 0;
    const runs = byRun(events);
    await nats.publishEvents(runs);
    const lastEvents = runs.flatMap((messages) => messages.slice(-1)).map(({ event }) => event);
    await source.markPublished(lastEvents.map((event) => ({ ...keyOf(event), seq: event.seq })));
    return events.length;
  }

  /** A failure gives up the lead, since another gateway may still reach NATS. */
  async function relayWhileLeading(lead: FeedLead) {
    let leading = true;
    void lead.lost.then(() => (leading = false));
    try {
      while (leading && !stopped) if ((await relayBatch()) < BATCH / 2) await alarm.sleep(PAUSE_MS);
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
