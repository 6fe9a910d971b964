import { sql } from "kysely";
import { isRecord, SuretyError } from "#base";
import { UnavailableError } from "#runtime";
import { type Db, lockName, openDatabase } from "../database.ts";
import { record } from "./001-record.ts";

/** `usableFrom` is the oldest schema version whose code still works once this migration is applied. */
export type Migration = { name: string; usableFrom: number; statements: string };

/** A migration's version is its place here, from 1. One that was released never changes. */
export const MIGRATIONS: readonly Migration[] = [{ name: "record", usableFrom: 1, statements: record }];

const TIMEOUT_MS = 3_600_000;
/** While a migration waits for a table, every query on that table waits behind it. */
const TABLE_WAIT = "2s";
const LOCK_TIMEOUT = "55P03";

/** Brings the database up to date, all or nothing, and returns the names of the migrations that it applied. */
export async function migrate(url: string, migrations = MIGRATIONS): Promise<string[]> {
  const database = openDatabase({ url, poolSize: 1, timeoutMs: TIMEOUT_MS });
  try {
    if ((await usableVersion(database.db, migrations)) >= migrations.length) return [];
    return await database.db.transaction().execute((transaction) => applyMissing(transaction, migrations));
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

async function applyMissing(transaction: Db, migrations: readonly Migration[]): Promise<string[]> {
  await lockName(transaction, "migrations");
  await sql`select set_config('lock_timeout', ${TABLE_WAIT}, true)`.execute(transaction);
  const applied = await usableVersion(transaction, migrations);
  if (applied === 0) await prepareSchema(transaction);
  const missing = migrations.slice(applied);
  for (const [index, { name, usableFrom, statements }] of missing.entries()) {
    await sql.raw(statements).execute(transaction);
    await sql`insert into migrations values (${applied + index + 1}, ${usableFrom}, ${name})`.execute(
      transaction,
    );
  }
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
