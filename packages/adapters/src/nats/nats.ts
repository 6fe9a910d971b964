import type { NatsConnection } from "nats";
import { SuretyError } from "#base";
import type { PublicSubjects } from "#runtime";
import { type NatsBus, natsBus } from "./bus.ts";
import { dial, type NatsOptions } from "./connection.ts";
import { API_TIMEOUT_MS, Link } from "./link.ts";
import { publicSubjects } from "./public-subjects.ts";

export interface Nats extends NatsBus, PublicSubjects {
  isConnected(): boolean;
  /** Stops every consumer, waits for their handlers, and sends what is still buffered. */
  close(): Promise<void>;
}

/** Resolves once NATS is up and has Surety's streams. */
export async function connectNats(options: NatsOptions): Promise<Nats> {
  const connection = await dial(options);
  try {
    requireJetStream(connection);
    const manager = await connection.jetstreamManager({ checkAPI: false, timeout: API_TIMEOUT_MS });
    const link = new Link(connection, manager, options);
    await link.ensureStreams(options.signal);
    return {
      ...natsBus(link),
      ...publicSubjects(link),
      isConnected: () => link.isConnected(),
      close: () => link.close(),
    };
  } catch (error) {
    await connection.close();
    throw error;
  }
}

/** Tries once, and creates nothing. Rejects with the remedy if Surety could not use the server. */
export async function pingNats(options: NatsOptions): Promise<void> {
  const connection = await dial({ ...options, signal: AbortSignal.abort() });
  try {
    requireJetStream(connection);
  } finally {
    await connection.close();
  }
}

function requireJetStream({ info }: NatsConnection): void {
  if (!info?.jetstream) {
    throw new SuretyError("nats_refused", "This NATS server has no JetStream. Start it with --jetstream.");
  }
}
