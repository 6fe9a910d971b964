import { setTimeout as sleep } from "node:timers/promises";
import { brief, isRecord, SuretyError } from "#base";
import { NEWEST_FORMAT } from "#contracts";
import { sql } from "#kysely";
import { UnavailableError } from "#runtime";
import { type Db, lockName, openDatabase } from "../database.ts";
import { record } from "./001-record.ts";
import { format } from "./002-format.ts";
import { conversationTokens } from "./003-conversation-tokens.ts";
import { modelQueue } from "./004-model-queue.ts";
import { triggers } from "./005-triggers.ts";
import { search } from "./006-search.ts";
import { usage } from "./007-usage.ts";
import { fleet } from "./008-fleet.ts";
import { FORMAT_SCHEMA, type OlderConnection, olderConnections, raiseFormat, readFormat } from "./format.ts";

/**
 * `usableFrom` is the oldest schema version whose code still works once this migration is applied. A service
 * migrates as it starts, so anything but the last release's takes away the way back.
 */
export type Migration = { name: string; usableFrom: number; statements: string };

/** A migration's version is its place here, from 1. One that was released never changes. */
export const MIGRATIONS: readonly Migration[] = [
  { name: "record", usableFrom: 1, statements: record },
  { name: "format", usableFrom: 1, statements: format },
  { name: "conversation tokens", usableFrom: 1, statements: conversationTokens },
  { name: "model queue", usableFrom: 1, statements: modelQueue },
  { name: "triggers", usableFrom: 1, statements: triggers },
  { name: "search", usableFrom: 1, statements: search },
  { name: "usage", usableFrom: 1, statements: usage },
  { name: "fleet", usableFrom: 1, statements: fleet },
];

const TIMEOUT_MS = 3_600_000;
/** While a migration waits for a table, every query on that table waits behind it. */
const TABLE_WAIT = "2s";
const LOCK_TIMEOUT = "55P03";
/** A connection that has just been closed, or is just being opened, looks like an older release's for a moment. */
const FINISH_TRIES = 5;
const FINISH_PAUSE_MS = 100;

/**
 * Brings the tables up to date, all or nothing, and returns the names of the migrations that it applied. A new
 * database takes the newest format, and any other keeps its own.
 */
export function migrate(url: string, migrations = MIGRATIONS): Promise<string[]> {
  return changeSchema(url, async (db) => {
    if ((await usableVersion(db, migrations)) >= migrations.length) return [];
    return inTurn(db, (transaction) => applyMissing(transaction, migrations));
  });
}

/** Raises a migrated database to the newest format, from which there is no way back. False if it had it already. */
export function finishUpgrade(url: string): Promise<boolean> {
  return changeSchema(url, async (db) => {
    if ((await readFormat(db)) === NEWEST_FORMAT) return false;
    for (let tries = 1; ; tries++) {
      const older = await inTurn(db, raiseIfAlone);
      if (older.length === 0) return true;
      if (tries === FINISH_TRIES) throw olderReleaseRuns(older);
      await sleep(FINISH_PAUSE_MS);
    }
  });
}

/**
 * A process reads `migrations` as it starts, and keeps that connection. With the table locked, it has either read
 * it and shows among the connections, or it reads after this commit and refuses to start.
 */
async function raiseIfAlone(transaction: Db): Promise<OlderConnection[]> {
  await sql`lock table migrations`.execute(transaction);
  const older = await olderConnections(transaction);
  if (older.length === 0) await raiseFormat(transaction);
  return older;
}

function olderReleaseRuns(older: OlderConnection[]): SuretyError {
  const addresses = [...new Set(older.map(({ address }) => address))].join(", ");
  const pids = older.map(({ pid }) => pid).join(", ");
  return new SuretyError(
    "older_release_running",
    `An older Surety is still connected from ${addresses} (in pg_stat_activity: ${brief(pids, 200)}). The format was not raised: stop or upgrade it, and finish again.`,
  );
}

async function changeSchema<Result>(url: string, change: (db: Db) => Promise<Result>): Promise<Result> {
  const database = openDatabase({ url, poolSize: 1, timeoutMs: TIMEOUT_MS });
  try {
    return await change(database.db);
  } catch (error) {
    if (!(isRecord(error) && isRecord(error.cause) && error.cause.code === LOCK_TIMEOUT)) throw error;
    throw new UnavailableError(
      "A long transaction, such as a backup, holds a table. Nothing was changed: migrate again when it has ended.",
      { cause: error },
    );
  } finally {
    await database.close();
  }
}

/** Changes to the schema take turns, each in a transaction. */
function inTurn<Result>(db: Db, change: (transaction: Db) => Promise<Result>): Promise<Result> {
  return db.transaction().execute(async (transaction) => {
    await lockName(transaction, "migrations");
    await sql`select set_config('lock_timeout', ${TABLE_WAIT}, true)`.execute(transaction);
    return change(transaction);
  });
}

async function applyMissing(transaction: Db, migrations: readonly Migration[]): Promise<string[]> {
  const applied = await usableVersion(transaction, migrations);
  if (applied === 0) await prepareSchema(transaction);
  const missing = migrations.slice(applied);
  for (const [index, { name, usableFrom, statements }] of missing.entries()) {
    await sql.raw(statements).execute(transaction);
    await sql`insert into migrations values (${applied + index + 1}, ${usableFrom}, ${name})`.execute(
      transaction,
    );
  }
  if (applied === 0 && migrations.length >= FORMAT_SCHEMA) await raiseFormat(transaction);
  return missing.map(({ name }) => name);
}

async function prepareSchema(transaction: Db): Promise<void> {
  const { rows } = await sql<{ encoding: string; hasSchema: boolean }>`
    select getdatabaseencoding() as encoding, exists (select from pg_namespace where nspname = 'surety') as has_schema
  `.execute(transaction);
  if (rows[0]?.encoding !== "UTF8") {
    const message = `The database's encoding is ${rows[0]?.encoding}. Create one with ENCODING 'UTF8'.`;
    throw new SuretyError("database_encoding", message);
  }
  // `if not exists` would still demand the right to create schemas, which the owner of a prepared one may lack.
  if (!rows[0].hasSchema) await sql`create schema surety`.execute(transaction);
  await sql`
    create table surety.migrations (
      version integer primary key,
      usable_from integer not null,
      name text not null,
      applied_at timestamptz not null default now()
    )`.execute(transaction);
}

/** The database's schema version, 0 if it has none. Throws if this release is too old for it. */
async function usableVersion(db: Db, migrations: readonly Migration[]): Promise<number> {
  const table =
    await sql`select from pg_tables where schemaname = 'surety' and tablename = 'migrations'`.execute(db);
  if (table.rows.length === 0) return 0;
  const { rows } = await sql<{ version: number; usableFrom: number }>`
    select version, max(usable_from) over () as usable_from from surety.migrations order by version desc limit 1
  `.execute(db);
  const { version = 0, usableFrom = 0 } = rows[0] ?? {};
  if (usableFrom > migrations.length) {
    throw new SuretyError(
      "database_newer",
      `The database has schema ${version}, from a newer Surety, and this one knows ${migrations.length}. Upgrade this one.`,
    );
  }
  return version;
}

export async function requireSchema(db: Db): Promise<void> {
  const version = await usableVersion(db, MIGRATIONS);
  if (version >= MIGRATIONS.length) return;
  const has =
    version === 0
      ? "none of Surety's tables"
      : `schema ${version}, and this Surety needs ${MIGRATIONS.length}`;
  throw new SuretyError("database_not_migrated", `The database has ${has}. Run \`surety migrate\`.`);
}
