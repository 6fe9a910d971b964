import type { Runtime, Subscription } from "#runtime";
import { startPolling } from "../polling.ts";
import type { GatewaySettings } from "../settings.ts";

const COUNT_EVERY_MS = 2_000;
const PURGE_EVERY_MS = 3_600_000;
const DAY_MS = 86_400_000;

/** Counts usage, so that a report finds little left to count, and purges by retention. Any number of gateways may. */
export function startUpkeep(runtime: Runtime, { retentionDays }: GatewaySettings): Subscription {
  const { store, logger } = runtime;
  const stopping = new AbortController();
  const { signal } = stopping;

  async function purge() {
    for (const [workspaceId, days] of retentionDays ?? []) {
      if (signal.aborted) break;
      const counts = await store.purge?.({ workspaceId, olderThanMs: days * DAY_MS, signal });
      if (counts?.runs) logger.info({ workspaceId, ...counts }, `Purged what is older than ${days} days`);
    }
    return PURGE_EVERY_MS;
  }

  const parts = [
    startPolling(runtime, "Usage counts", async () => ((await store.usage.catchUp()) ? COUNT_EVERY_MS : 0)),
    startPolling(runtime, "Purges by retention", purge),
  ];
  return {
    async stop() {
      stopping.abort();
      await Promise.all(parts.map((part) => part.stop()));
    },
  };
}
