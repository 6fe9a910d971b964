import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pg from "pg";
import type { TestProject } from "vitest/node";
import { migrate } from "../../packages/adapters/src/postgres/schema/migrate.ts";
import {
  findBubblewrap,
  findProgram,
  removeDataFolder,
  startPostgres,
} from "../../packages/stack/src/index.ts";
import { startPooler } from "../fleet/servers.ts";
import { CHROMIUM, OPENSSL, PYTHON } from "./programs.ts";

declare module "vitest" {
  interface ProvidedContext {
    /** The administrator's URL for the test run's Postgres. */
    postgresUrl: string;
    /** A folder that is deleted when the test run ends. */
    scratchDir: string;
  }
}

/** Vitest's global setup: one Postgres for the whole test run, and every download done before a test's clock starts. */
export default async function setup(project: TestProject) {
  const dataDir = mkdtempSync(join(tmpdir(), "surety-test-"));
  const [postgres, bwrap] = await Promise.all([
    startPostgres({ dataDir }),
    findBubblewrap(),
    findProgram("nats-server"),
  ]);
  await prepare(postgres.url);
  for (const [name, path] of Object.entries({ Chromium: CHROMIUM, python3: PYTHON, openssl: OPENSSL }))
    if (!path) console.warn(`${name} is not installed, so the tests that need it are left out.`);
  if (bwrap) process.env.SURETY_BWRAP = bwrap;
  const pooler = process.env.TEST_THROUGH_POOLER ? await startPooler(postgres.url) : undefined;
  project.provide("postgresUrl", pooler?.urlOf(postgres.url) ?? postgres.url);
  project.provide("scratchDir", dataDir);

  return async () => {
    await pooler?.stop();
    await postgres.stop();
    removeDataFolder(dataDir);
  };
}

/** Flushing, vacuuming and migrating are most of a new database's cost. A test that crashes Postgres starts its own. */
async function prepare(url: string) {
  const admin = new pg.Client(url);
  await admin.connect();
  for (const setting of ["fsync", "full_page_writes", "autovacuum"])
    await admin.query(`alter system set ${setting} = off`);
  await admin.query("select pg_reload_conf()");
  await admin.query("create database migrated");
  await admin.end();
  await migrate(new URL("migrated", url).href);
}
