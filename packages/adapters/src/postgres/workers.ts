import { sql } from "#kysely";
import type { Workers } from "#runtime";
import { GAP_MS } from "../store/limits.ts";
import { type Db, interval } from "./database.ts";

/** A process that was killed never leaves, so other workers remove its row after this long. */
const FORGET_AFTER_MS = 3_600_000;

export function postgresWorkers(db: Db): Pick<Workers, "beat" | "alive" | "leave"> {
  const isSteady = sql`workers.beat_at > now() - ${interval(GAP_MS)}`;

  return {
    async beat({ id, mailboxes }) {
      await sql`
        with forgotten as (
          delete from workers where id in (
            select id from workers where id <> ${id} and beat_at < now() - ${interval(FORGET_AFTER_MS)}
            for update skip locked)
        )
        insert into workers (id, mailboxes, beat_at, steady_since) values (${id}, ${mailboxes}, now(), now())
        on conflict (id) do update set mailboxes = excluded.mailboxes, beat_at = now(),
          steady_since = case when ${isSteady} then workers.steady_since else now() end`.execute(db);
    },

    alive(withinMs) {
      const steadyMs = sql<number>`
        case when ${isSteady} then greatest(0, extract(epoch from now() - steady_since) * 1000) else 0 end::float8`;
      return db
        .selectFrom("workers")
        .select(["id", "mailboxes", steadyMs.as("steadyMs")])
        .where("beatAt", ">=", sql<Date>`now() - ${interval(withinMs)}`)
        .orderBy("id")
        .execute();
    },

    async leave(id) {
      await db.deleteFrom("workers").where("id", "=", id).execute();
    },
  };
}

export function postgresFolders(db: Db): Pick<Workers, "claimFolder" | "releaseFolder" | "runsByVolume"> {
  return {
    async claimFolder(workspaceId, volume, from = volume) {
      const { rows } = await sql<{ volume: string }>`
        insert into folders values (${workspaceId}, ${volume}) on conflict (workspace_id) do update
        set volume = case when folders.volume = ${from} then excluded.volume else folders.volume end
        returning volume`.execute(db);
      return rows[0]?.volume ?? volume;
    },

    async runsByVolume() {
      const { rows } = await sql<{ volume: string; runs: number }>`
        select head ->> 'volume' as volume, count(*)::int as runs from runs
        where not finished and status <> 'waiting' and head ->> 'volume' is not null group by 1`.execute(db);
      return Object.fromEntries(rows.map(({ volume, runs }) => [volume, runs]));
    },

    async releaseFolder(workspaceId) {
      await sql`delete from folders where workspace_id = ${workspaceId}`.execute(db);
    },
  };
}
