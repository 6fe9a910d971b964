import pg from "pg";
import { expect, it, onTestFinished } from "vitest";
import { formatOneDatabase } from "../../../../../test/support/fresh.ts";
import { script } from "../../store/contract/runs.fixture.ts";
import { freshStore, openForTest, sessionOn } from "../postgres.fixture.ts";
import { finishUpgrade, MIGRATIONS, migrate } from "./migrate.ts";

async function upgrading() {
  const url = await formatOneDatabase();
  await migrate(url);
  return url;
}

/** A connection that takes no lock, like those of the first release. */
async function olderSession(url, name = "surety") {
  const client = new pg.Client({
    connectionString: url,
    application_name: name,
    options: "-c search_path=surety",
  });
  await client.connect();
  onTestFinished(() => client.end());
  return client;
}

it("is the newest in a new database", async () => {
  const { url, store } = await freshStore();
  expect(await store.format()).toBe(2);
  expect(await finishUpgrade(url)).toBe(false);
});

it("stays at 1 through a migration, and rises under a running service without failing a commit", async () => {
  const url = await upgrading();
  const store = await openForTest({ url });
  await sessionOn(url);
  expect(await store.format()).toBe(1);
  expect(await migrate(url, MIGRATIONS.slice(0, 1))).toEqual([]);

  let finishing = true;
  const finished = finishUpgrade(url).finally(() => (finishing = false));
  const run = script(store, "r");
  while (finishing) expect(await run.add()).toBe("committed");
  expect([await finished, await store.format(), await run.add()]).toEqual([true, 2, "committed"]);
  await expect(migrate(url, MIGRATIONS.slice(0, 1))).rejects.toMatchObject({ code: "database_newer" });
});

it("isn't raised while an older release is connected", async () => {
  const url = await upgrading();
  const older = await olderSession(url);
  await expect(finishUpgrade(url)).rejects.toThrow(`127.0.0.1 (in pg_stat_activity: ${older.processID})`);
  expect(await (await openForTest({ url })).format()).toBe(1);
  await older.end();
  expect(await finishUpgrade(url)).toBe(true);
});

it("isn't raised under an older release that is in the middle of its start", async () => {
  const url = await upgrading();
  const starting = await olderSession(url);
  await starting.query("begin; select from migrations");
  const refused = expect(finishUpgrade(url)).rejects.toMatchObject({ code: "older_release_running" });
  await starting.query("commit");
  await refused;
});

it("takes no write from an older release that comes back after it was raised", async () => {
  const url = await upgrading();
  await finishUpgrade(url);
  const older = await olderSession(url);
  for (const table of ["events", "workers", "agent_versions"]) {
    await expect(older.query(`insert into ${table} default values`)).rejects.toThrow("Upgrade this one");
  }
});

it("keeps this release out when it is a later one's", async () => {
  const { url, query } = await freshStore();
  await query("update format set number = 3");
  await expect(openForTest({ url })).rejects.toMatchObject({ code: "database_newer" });
});
