import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { Logger } from "pino";
import { connectNats, memoryBus, memoryStore, migrate, openPostgres } from "#adapters";
import { SuretyError } from "#base";
import {
  type Bus,
  type Clock,
  type FeedSource,
  type PublicSubjects,
  type Store,
  systemClock,
} from "#runtime";

export type BackendOptions = {
  /** With `natsUrl` and `dataDir`, runs outlive the process. Without the two URLs, all is kept in memory. */
  databaseUrl?: string;
  natsUrl?: string;
  /** Holds checkouts and the baselines of folders. In memory, a temporary folder if absent. */
  dataDir?: string;
  logger?: Logger;
};

type Backend = {
  store: Store;
  bus: Bus;
  nats?: PublicSubjects;
  feed?: FeedSource;
  dataDir: string;
  close: () => Promise<void>;
};

/** A service waits for NATS for ever. A program that starts a runner wants to hear of a wrong URL. */
const CONNECT_MS = 10_000;

export async function openBackend(
  { databaseUrl, natsUrl, dataDir, logger }: BackendOptions,
  clock = systemClock,
): Promise<Backend> {
  if (!databaseUrl && !natsUrl) return inMemory(dataDir, logger, clock);
  if (!databaseUrl || !natsUrl || !dataDir) {
    throw new SuretyError(
      "invalid_setting",
      "A durable runner needs databaseUrl, natsUrl and dataDir. Give all three, or no URL to run in memory.",
    );
  }
  await migrate(databaseUrl);
  const store = await openPostgres({ url: databaseUrl, logger });
  try {
    const nats = await connectNats({ url: natsUrl, logger, signal: AbortSignal.timeout(CONNECT_MS) });
    const close = () => nats.close().finally(() => store.close());
    return { store, bus: nats, nats, feed: store.feed, dataDir: resolve(dataDir), close };
  } catch (error) {
    await store.close();
    throw error;
  }
}

async function inMemory(
  given: string | undefined,
  logger: Logger | undefined,
  clock: Clock,
): Promise<Backend> {
  const dataDir = given ? resolve(given) : await mkdtemp(join(tmpdir(), "surety-"));
  const close = async () => (given ? undefined : rm(dataDir, { recursive: true, force: true }));
  return { store: memoryStore(clock), bus: memoryBus(clock, logger), dataDir, close };
}
