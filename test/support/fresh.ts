import { randomUUID } from "node:crypto";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import pg from "pg";
import { inject } from "vitest";
import { MIGRATIONS, migrate } from "../../packages/adapters/src/postgres/schema/migrate.ts";
import { startNats } from "../../packages/stack/src/index.ts";

/** A new empty folder, deleted when the test run ends. */
export function freshFolder() {
  return mkdtempSync(join(inject("scratchDir"), "folder-"));
}

export function writeFolder(dir, contents) {
  for (const [path, content] of Object.entries(contents)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), content);
  }
  return dir;
}

/** The URL of a new empty database in the test run's Postgres. */
export const freshDatabase = () => copyOf("template1");

/** Likewise, with Surety's tables. */
export const migratedDatabase = () => copyOf("migrated");

async function copyOf(template) {
  const name = `test_${randomUUID().replaceAll("-", "")}`;
  await administer(`create database ${name} template ${template} strategy file_copy`);
  return new URL(name, inject("postgresUrl")).href;
}

/** Hundreds that are left to the end of the test run get written to disk, and take long to delete. */
export const dropDatabase = (url) =>
  administer(`drop database ${new URL(url).pathname.slice(1)} with (force)`);

async function administer(statement) {
  const admin = new pg.Client(inject("postgresUrl"));
  await admin.connect();
  await admin.query(statement).finally(() => admin.end());
}

/** The URL of a database as the first release makes it. It stays in format 1 until its upgrade is finished. */
export async function formatOneDatabase() {
  const url = await freshDatabase();
  await migrate(url, MIGRATIONS.slice(0, 1));
  return url;
}

/** A private nats-server. To restart it on the same URL, call `startNats({ dataDir })`. */
export async function freshNats() {
  const dataDir = freshFolder();
  return { ...(await startNats({ dataDir })), dataDir };
}

export { startNats };
