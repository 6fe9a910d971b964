import { randomUUID } from "node:crypto";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import pg from "pg";
import { inject } from "vitest";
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
export async function freshDatabase() {
  const url = new URL(inject("postgresUrl"));
  const name = `test_${randomUUID().replaceAll("-", "")}`;
  const admin = new pg.Client(url.href);
  await admin.connect();
  await admin.query(`create database ${name}`).finally(() => admin.end());
  url.pathname = name;
  return url.href;
}

/** A private nats-server. To restart it on the same URL, call `startNats({ dataDir })`. */
export async function freshNats() {
  const dataDir = freshFolder();
  return { ...(await startNats({ dataDir })), dataDir };
}

export { startNats };
