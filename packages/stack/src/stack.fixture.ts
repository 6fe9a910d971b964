import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { connect } from "nats";
import pg from "pg";
import { isAlive } from "./processes/child.ts";

export const bin = fileURLToPath(new URL("service.fixture.mjs", import.meta.url));
export const longTimeout = { timeout: 30_000 };

export async function query(url, sql) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(sql).finally(() => client.end())).rows;
}

export function connectNats(url) {
  const { host, username, password } = new URL(url);
  return connect({ servers: host, user: username, pass: password });
}

/** A zombie has ended; in a container, nothing may be there to reap it. */
export function isRunning(pid) {
  try {
    return !/^State:\s+Z/m.test(readFileSync(`/proc/${pid}/status`, "utf8"));
  } catch {
    return isAlive(pid);
  }
}
