import type { Clock, Permits, Worker, Workers } from "#runtime";
import { GAP_MS } from "../../store/limits.ts";
import { memoryPermits } from "./permits.ts";
import type { Runs } from "./runs.ts";

type Beat = Worker & { at: number; steadySince: number };

export function memoryWorkers(clock: Clock, runs: Runs): { workers: Workers; permits: Permits } {
  const beats = new Map<string, Beat>();

  const volumes = new Map<string, string>();
  const workers: Workers = {
    async beat({ id, mailboxes }) {
      const at = clock.now();
      const last = beats.get(id);
      const steadySince = last && at - last.at < GAP_MS ? last.steadySince : at;
      beats.set(id, { id, mailboxes: [...mailboxes], at, steadySince });
    },

    /** The scheduler shares this store's event loop, so it is blocked too, and then judges nobody. */
    keepAlive: () => ({ stop: async () => {} }),

    async alive(withinMs) {
      const now = clock.now();
      return [...beats.values()]
        .filter(({ at }) => now - at <= withinMs)
        .map(({ id, mailboxes, at, steadySince }) => ({
          id,
          mailboxes: [...mailboxes],
          steadyMs: now - at < GAP_MS ? now - steadySince : 0,
        }));
    },

    async runsByVolume() {
      const counts: Record<string, number> = {};
      for (const { row } of runs.values())
        if (row.volume && ["queued", "running"].includes(row.status))
          counts[row.volume] = (counts[row.volume] ?? 0) + 1;
      return counts;
    },

    async claimFolder(workspaceId, volume, from) {
      if ((volumes.get(workspaceId) ?? from) === from) volumes.set(workspaceId, volume);
      return volumes.get(workspaceId) ?? volume;
    },

    async releaseFolder(workspaceId) {
      volumes.delete(workspaceId);
    },

    async leave(id) {
      beats.delete(id);
    },
  };
  return { workers, permits: memoryPermits(clock, runs, (id) => beats.get(id)?.at) };
}
