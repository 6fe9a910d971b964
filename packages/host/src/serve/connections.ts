import type { Logger } from "pino";
import { connectNats, migrate, type Nats, openPostgres, type PostgresStore } from "#adapters";
import { retryOutages, systemClock } from "#runtime";
import { natsOptionsOf, type Settings } from "./settings.ts";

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

export function untilAvailable<Opened>(open: () => Promise<Opened>, logger: Logger, signal?: AbortSignal) {
  return retryOutages({ clock: systemClock }, open, {
    signal,
    onOutage: ({ message }) => logger.warn(`Waiting: ${message}`),
  });
}
