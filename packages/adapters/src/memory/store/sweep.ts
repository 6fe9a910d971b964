import { type Log, nameOf } from "#runtime";
import { nextOfferAt } from "../../store/overdue.ts";
import { keyOf, type Runs, type StoredRun } from "./runs.ts";

export function memorySweep(
  runs: Runs,
): Pick<Log, "claimOverdue" | "heldByOthersThan" | "recordFailure" | "setAside"> {
  return {
    async claimOverdue(now, limit) {
      const overdue: { run: StoredRun; since: number }[] = [];
      for (const run of runs.values()) {
        if (run.offerAt !== undefined && run.offerAt <= now) overdue.push({ run, since: run.offerAt });
      }
      const turns = new Map<string, number>();
      return overdue
        .sort((a, b) => a.since - b.since)
        .map(({ run }) => {
          const turn = turns.get(run.row.workspaceId) ?? 0;
          turns.set(run.row.workspaceId, turn + 1);
          return { run, turn };
        })
        .sort((a, b) => a.turn - b.turn)
        .slice(0, limit)
        .map(({ run }) => {
          run.offerAt = nextOfferAt(now, run.offers++, run.row.wakeAt);
          return keyOf(run);
        });
    },

    async heldByOthersThan(workers) {
      return [...runs.values()]
        .filter(({ row }) => row.setAside === undefined && row.workers.some((id) => !workers.includes(id)))
        .map((run) => ({ ...keyOf(run), workers: [...run.row.workers] }));
    },

    async recordFailure(key) {
      const run = runs.get(nameOf(key));
      return run ? ++run.failures : 0;
    },

    async setAside(key, error) {
      const run = runs.get(nameOf(key));
      if (!run) return;
      run.row.setAside = error;
      run.offerAt = undefined;
    },
  };
}
