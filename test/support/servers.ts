import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pg from "pg";
import type { TestProject } from "vitest/node";
import {
  findBubblewrap,
  findProgram,
  removeDataFolder,
  startPostgres,
} from "../../packages/stack/src/index.ts";
import { startPooler } from "../fleet/servers.ts";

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
  await skipDiskFlushes(postgres.url);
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

/** Flushing is much of the cost of a test's new database. A test that crashes Postgres starts one of its own. */
async function skipDiskFlushes(url: string) {
  const admin = new pg.Client(url);
  await admin.connect();
  await admin.query("alter system set fsync = off");
  await admin.query("select pg_reload_conf()");
  await admin.end();
}
