import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import { connectNats, migrate, type Nats, openPostgres, type PostgresStore } from "#adapters";
import { UnavailableError } from "#runtime";
import { natsOptionsOf, type Settings } from "./settings.ts";

const RETRY_MS = 250;
const TRIES_BETWEEN_WARNINGS = 40;

export type Connections = { store: PostgresStore; nats: Nats };

/** Waits for both servers. A refusal by either, which waiting won't mend, ends the wait at once. */
export async function connectBoth(settings: Settings, logger: Logger): Promise<Connections> {
  const refused = new AbortController();
  const { signal } = refused;
  async function openStore() {
    const url = settings.DATABASE_URL;
    if (settings.SURETY_MIGRATE === "on") await migrate(url);
    return openPostgres({ url, logger, poolSize: settings.SURETY_DATABASE_CONNECTIONS });
  }
  const store = untilAvailable(openStore, logger, signal);
  const nats = connectNats({ ...natsOptionsOf(settings), logger, signal });
  try {
    await Promise.all([store, nats]);
    return { store: await store, nats: await nats };
  } catch (error) {
    refused.abort();
    await Promise.allSettled([store, nats].map(async (opening) => (await opening).close()));
    throw error;
  }
}

export async function untilAvailable<Opened>(
  open: () => Promise<Opened>,
  logger: Logger,
  signal?: AbortSignal,
) {
  for (let tries = 0; ; tries++) {
    try {
      return await open();
    } catch (error) {
      if (!(error instanceof UnavailableError)) throw error;
      if (tries % TRIES_BETWEEN_WARNINGS === 0) logger.warn(`Waiting: ${error.message}`);
      await sleep(RETRY_MS, undefined, { signal });
    }
  }
}
