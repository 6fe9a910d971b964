import { SuretyError } from "#base";
import { type Format, NEWEST_FORMAT } from "#contracts";
import { sql } from "#kysely";
import type { Db } from "../database.ts";
import { FORMAT_LOCK } from "../session.ts";

/** The schema version that added the table `format`. Code that doesn't know it is the first release's. */
export const FORMAT_SCHEMA = 2;

/** Where a write by an older release would do harm: to a run, to the agents, or by keeping its claims alive. */
const FENCED_TABLES = ["events", "agent_versions", "workers"];

/** Throws if this release is too old for it. */
export async function readFormat(db: Db): Promise<Format> {
  const { number } = await db.selectFrom("format").select("number").executeTakeFirstOrThrow();
  if (number <= NEWEST_FORMAT) return number as Format;
  throw new SuretyError(
    "database_newer",
    `The database has format ${number}, from a newer Surety, and this one knows ${NEWEST_FORMAT}. Upgrade this one.`,
  );
}

/** The port's `format`. Once the format is the newest it can't change, and is not read again. */
export function postgresFormat(db: Db, atStart: Format): () => Promise<Format> {
  let known = atStart;
  return async () => {
    if (known === NEWEST_FORMAT) return known;
    const current = await readFormat(db);
    if (current > known) known = current;
    return known;
  };
}

/**
 * The first release doesn't read `format`, so `usable_from` keeps it from starting. The triggers stop a process
 * that was cut off from the database at this moment, and comes back.
 */
export async function raiseFormat(transaction: Db): Promise<void> {
  await transaction.updateTable("format").set({ number: NEWEST_FORMAT }).execute();
  await sql`update migrations set usable_from = version where version = ${FORMAT_SCHEMA}`.execute(
    transaction,
  );
  for (const table of FENCED_TABLES) {
    await sql`
      create or replace trigger format_fence before insert on ${sql.table(table)}
      when (coalesce(current_setting('surety.format', true), '') < ${sql.lit(String(NEWEST_FORMAT))})
      execute function refuse_older_release()`.execute(transaction);
  }
}

export type OlderConnection = { pid: number; address: string };

/**
 * The connections of older releases. Every process keeps one open, a gateway too, since it asks for the feed's
 * lead each second. A connection of this release holds the lock that names its format. Where the database URL
 * gives another application name, a process is known by its heartbeat or by the feed's lock.
 */
export async function olderConnections(db: Db): Promise<OlderConnection[]> {
  const { rows } = await sql<OlderConnection>`
    with held as (select pid, classid::bigint as high, objid::bigint as low from pg_locks where locktype = 'advisory')
    select pid, coalesce(host(client_addr), 'an unknown address') as address from pg_stat_activity
    where datname = current_database()
      and pid not in (select pid from held where high = ${FORMAT_LOCK} and low >= ${NEWEST_FORMAT})
      and (
        application_name = 'surety'
        or query ~ 'insert into workers|from "workers"|surety feed'
        or pid in (select pid from held where (high << 32 | low) = hashtextextended('surety feed', 0)))
    order by address, pid`.execute(db);
  return rows;
}
