import pg from "pg";
import { onTestFinished } from "vitest";
import { freshDatabase } from "../../../../test/support/fresh.ts";
import { migrate, openPostgres, type PostgresOptions } from "./index.ts";

let database: Promise<string> | undefined;

/** A store that is closed when the test ends. */
export async function openForTest(options: PostgresOptions) {
  const store = await openPostgres(options);
  onTestFinished(() => store.close());
  return store;
}

/** An operator's own connection, closed when the test ends. */
export async function sessionOn(url: string) {
  const client = new pg.Client({
    connectionString: url,
    options: "-c search_path=surety",
    application_name: "test",
  });
  await client.connect();
  onTestFinished(() => client.end());
  return async (text: string, values?: unknown[]) =>
    (await client.query<Record<string, unknown>>(text, values)).rows;
}

/** An empty store. The tests of a file share one database, since a new schema is quicker than a new database. */
export async function freshStore() {
  const url = await (database ??= freshDatabase());
  const query = await sessionOn(url);
  await query("drop schema if exists surety cascade");
  await migrate(url);
  return { url, query, store: await openForTest({ url }) };
}
