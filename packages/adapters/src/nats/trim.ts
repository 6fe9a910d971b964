import { DiscardPolicy } from "nats";
import { messageOf } from "#base";
import type { Link } from "./link.ts";
import { STREAMS } from "./streams.ts";

/** As shares of the stream's limit. */
const FULL = 0.9;
const TRIMMED = 0.8;
const CHECK_EVERY = 0.02;

/**
 * Drops the feed's oldest events in bulk before the stream is full. A full one drops an event for each that it
 * stores, which doubles the work of NATS 2.9. Call the result with the bytes that are about to be published.
 */
export function feedTrimmer({ manager, options: { logger } }: Link): (bytes: number) => Promise<void> {
  const { name, max_bytes: usualLimit } = STREAMS.events;
  let bytesToNextCheck = 0;

  async function trim(): Promise<void> {
    bytesToNextCheck = usualLimit * CHECK_EVERY;
    const { config, state } = await manager.streams.info(name);
    // An operator who has lifted the limit, or set the stream to refuse instead, wants nothing dropped.
    if (config.max_bytes <= 0 || config.discard !== DiscardPolicy.Old) return;
    bytesToNextCheck = config.max_bytes * CHECK_EVERY;
    // NATS before 2.9.15 would also forget what each consumer has yet to acknowledge.
    if (state.bytes < config.max_bytes * FULL || state.consumer_count > 0) return;
    const keep = Math.ceil((state.messages * config.max_bytes * TRIMMED) / state.bytes);
    await manager.streams.purge(name, { keep });
  }

  return async (bytes) => {
    bytesToNextCheck -= bytes;
    if (bytesToNextCheck > 0) return;
    await trim().catch((error: unknown) => logger?.warn(`Could not trim the feed: ${messageOf(error)}`));
  };
}
