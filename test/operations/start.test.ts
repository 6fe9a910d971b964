import { expect, it } from "vitest";
import { sessionOn } from "../../packages/adapters/src/postgres/postgres.fixture.ts";
import { startServices } from "./services.fixture.ts";

const CUT_THE_BLOCKED = `
  select pg_terminate_backend(pid) from pg_locks
  where not granted and database = (select oid from pg_database where datname = current_database())`;

it.each([
  ["gateway", "workspaces"],
  ["executor", "agent_versions"],
])("a starting %s outlasts the loss of Postgres while it uses %s", async (name, table) => {
  const services = await startServices({ script: [], tools: [] });
  const query = await sessionOn(services.databaseUrl);
  await services.stopAll();
  await query(`begin; lock table surety.${table}`);

  const starting = services.start(name);
  await expect.poll(() => query(CUT_THE_BLOCKED), { timeout: 30_000 }).not.toEqual([]);
  await query("commit");

  const { url, stop } = await starting;
  const { status } = await fetch(`${url}/readyz`).finally(stop);
  expect(status).toBe(200);
});
