import { type PublicSubjects, UnavailableError } from "#runtime";
import { type NatsBus, natsBus } from "./bus.ts";
import { dial, type NatsOptions } from "./connection.ts";
import { Link, managerOf } from "./link.ts";
import { publicSubjects } from "./public-subjects.ts";
import { describeOutage, refusalOf } from "./refusals.ts";

export interface Nats extends NatsBus, PublicSubjects {
  isConnected(): boolean;
  /** Whether every stream answers. A server whose JetStream has failed stays connected. */
  hasStreams(): Promise<boolean>;
  /** Stops every consumer, waits for their handlers, and sends what is still buffered. */
  close(): Promise<void>;
}

/** Resolves once NATS is up and has Surety's streams. */
export async function connectNats(options: NatsOptions): Promise<Nats> {
  const connection = await dial(options);
  try {
    const link = new Link(connection, await managerOf(connection, options), options);
    await link.ensureStreams(options.signal);
    return {
      ...natsBus(link),
      ...publicSubjects(link),
      isConnected: () => link.isConnected(),
      hasStreams: () => link.hasStreams(),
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
    await (await managerOf(connection, options)).getAccountInfo();
  } catch (error) {
    throw (
      refusalOf(error, connection, options) ??
      new UnavailableError(`${describeOutage(error, options)}.`, { cause: error })
    );
  } finally {
    await connection.close();
  }
}
