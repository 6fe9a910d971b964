import { closeSync, existsSync, openSync, readFileSync, renameSync, statfsSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { SuretyError } from "#base";
import { readIfPresent, writePrivate } from "../data-folder.ts";
import { describeExit, type Running, spawnChild } from "../processes/child.ts";
import { freePort, isFree } from "../processes/ports.ts";
import type { Account } from "../programs/account.ts";
import type { Program } from "../programs/find.ts";

/** Long enough for recovery after a crash on a slow disk. */
const START_TIMEOUT_MS = 120_000;
const LEAST_FREE_BYTES = 1024 * 1024;

export interface Server extends Running {
  /** Includes the credentials. */
  url: string;
  port: number;
}

export interface ServerOptions {
  dataDir: string;
  /** Default: the port of the last start if it is free, else any free one. */
  port?: number;
  onLog?: (line: string) => void;
}

interface Launch {
  title: string;
  program: Program;
  args: string[];
  account?: Account;
  env?: NodeJS.ProcessEnv;
  logFile: string;
  readyText: string;
}

/** Starts a server and waits until its own log says that it is ready: an open port could be another's. */
export async function launch({
  title,
  program,
  args,
  account,
  env,
  logFile,
  readyText,
}: Launch): Promise<Running> {
  if (existsSync(logFile)) renameSync(logFile, `${logFile}.1`);
  const log = openSync(logFile, "a", 0o600);
  const { child, ...server } = await spawnChild(program.path, args, {
    ...account,
    cwd: "/",
    env: { ...program.env, ...env, LC_ALL: "C" },
    stdio: ["ignore", log, log],
    stopSignal: "SIGINT",
    graceMs: 30_000,
  }).finally(() => closeSync(log));

  const deadline = Date.now() + START_TIMEOUT_MS;
  while (child.exitCode === null && child.signalCode === null && Date.now() < deadline) {
    if (readFileSync(logFile, "utf8").includes(readyText)) return server;
    // On a full disk the log would never say so.
    if (isFull(dirname(logFile))) break;
    await sleep(10);
  }
  await server.stop();
  requireRoom(title, dirname(logFile));
  const lines = readFileSync(logFile, "utf8").trim().split("\n");
  const cause = lines.find((line) => /FATAL|PANIC|\[FTL\]|could not bind/.test(line)) ?? lines.at(-1);
  throw new SuretyError(
    "server_failed",
    `${title} did not start: ${cause || `it ${describeExit(await server.exited)}`}. See ${logFile}`,
  );
}

export function requireRoom(title: string, folder: string): void {
  if (!isFull(folder)) return;
  throw new SuretyError(
    "server_failed",
    `${title} can't start, because the disk of ${folder} is full. Free some of it, or name another folder with --data-dir.`,
  );
}

function isFull(folder: string): boolean {
  const { blocks, bfree, bavail, bsize } = statfsSync(folder);
  // Root may use the reserve. A file system without a size reports no blocks at all.
  return blocks > 0 && (process.getuid?.() === 0 ? bfree : bavail) * bsize < LEAST_FREE_BYTES;
}

/** Picks the port and records it in `file`, so that a restart keeps the server's URL. */
export async function keptPort(file: string, wanted: number | undefined): Promise<number> {
  const last = Number(readIfPresent(file));
  const port = wanted || (last && (await isFree(last)) ? last : await freePort());
  if (port !== last) writePrivate(file, `${port}\n`);
  return port;
}
