import type { RunKey } from "#contracts";
import { sql } from "#kysely";
import type { Log } from "#runtime";
import { LONGEST_PAUSE_MS, STALL_MS } from "../store/overdue.ts";
import type { Db } from "./database.ts";
import { AT_WORK } from "./head-columns.ts";

export function postgresSweep(
  db: Db,
): Pick<Log, "claimOverdue" | "heldByOthersThan" | "recordFailure" | "setAside"> {
  const update = ({ workspaceId, runId }: RunKey) =>
    db.updateTable("runs").where((is) => is.and({ workspaceId, runId }));

  return {
    /** A run that no worker holds gets its next offer's time as `sweep_at`, so the sweep skips it until then. */
    async claimOverdue(now, limit) {
      const { rows } = await sql<RunKey>`
        with overdue as (
          select id, offer_at as since, row_number() over (partition by workspace_id order by offer_at, id) as turn
          from runs where sweep_at <= ${now} and offer_at <= ${now}
          order by turn, since, id limit ${limit}
        ), claimed as (
          select overdue.*, next_at from overdue, lateral (
            select least(
              ${now} + least(${STALL_MS} * 2 ^ least(offers, 30), ${LONGEST_PAUSE_MS}),
              case when wake_at > ${now} then wake_at end) as next_at
            from runs where id = overdue.id and offer_at <= ${now} for no key update skip locked
          ) locked
        ), offered as (
          update runs set offers = offers + 1, offer_at = next_at,
            sweep_at = case when workers = '{}' then next_at else sweep_at end
          from claimed where runs.id = claimed.id
          returning workspace_id, run_id, claimed.*
        )
        select workspace_id, run_id from offered order by turn, since, id`.execute(db);
      return rows;
    },

    heldByOthersThan(workers) {
      return db
        .selectFrom("runs")
        .select(["workspaceId", "runId", "workers"])
        .where("sweepAt", "=", AT_WORK)
        .where(sql<boolean>`not workers <@ ${workers}::text[]`)
        .execute();
    },

    async recordFailure(run) {
      const row = await update(run)
        .set((column) => ({ failures: column("failures", "+", 1) }))
        .returning("failures")
        .executeTakeFirst();
      return row?.failures ?? 0;
    },

    async setAside(run, error) {
      await update(run)
        .set({ setAside: JSON.stringify(error), offerAt: null, sweepAt: null })
        .execute();
    },
  };
}
