import { execFile } from "node:child_process";
import { chownSync, existsSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { messageOf, SuretyError } from "#base";
import { keptSecret, openDataFolder, readIfPresent, writePrivate } from "../data-folder.ts";
import { isAlive } from "../processes/child.ts";
import { isFree, LOOPBACK } from "../processes/ports.ts";
import { requireNamedUser } from "../programs/account.ts";
import { findProgram, type Program } from "../programs/find.ts";
import { keptPort, launch, type Server, type ServerOptions } from "./launch.ts";
import { type PostgresHome, postgresHome } from "./postgres-home.ts";

/** How long a start waits for the processes of the previous one to end. */
const PREDECESSOR_TIMEOUT_MS = 10_000;

const SETTINGS = [
  `listen_addresses=${LOOPBACK}`,
  "unix_socket_directories=",
  "max_connections=300",
  // An unpacked Postgres comes without LLVM.
  "jit=off",
];

export async function startPostgres(options: ServerOptions): Promise<Server> {
  const dataDir = openDataFolder(options.dataDir);
  const home = postgresHome(dataDir);
  const cluster = join(home.path, "data");
  const major = Number(readIfPresent(join(cluster, "PG_VERSION")));
  const program = await findProgram("postgres", { onLog: options.onLog, major });
  const password = keptSecret(join(dataDir, "postgres.password"));
  if (!existsSync(cluster)) await initialize(program, home, cluster, password);

  const deadline = Date.now() + PREDECESSOR_TIMEOUT_MS;
  await clearStaleLock(cluster, deadline);
  const port = await keptPort(join(dataDir, "postgres.port"), options.port);
  for (;;) {
    try {
      const server = await launch({
        title: "Postgres",
        program,
        args: ["-D", cluster, "-p", String(port), ...SETTINGS.flatMap((setting) => ["-c", setting])],
        account: home.account,
        logFile: join(dataDir, "postgres.log"),
        readyText: "ready to accept connections",
      });
      return { ...server, port, url: `postgres://surety:${password}@${LOOPBACK}:${port}/postgres` };
    } catch (error) {
      // The backends of a killed server hold its memory for a moment. Postgres says so only in words.
      if (!messageOf(error).includes("pre-existing shared memory") || Date.now() > deadline) throw error;
      await sleep(100);
    }
  }
}

/** Builds the cluster beside its place and moves it in, so that an interrupted start leaves no half of one. */
async function initialize(
  program: Program,
  { path, account }: PostgresHome,
  cluster: string,
  password: string,
) {
  if (!account) requireNamedUser();
  const work = mkdtempSync(join(path, "init-"));
  const passwordFile = join(work, "password");
  writePrivate(passwordFile, password);
  if (account) for (const each of [work, passwordFile]) chownSync(each, account.uid, account.gid);
  const args = [
    `--pgdata=${join(work, "data")}`,
    "--username=surety",
    `--pwfile=${passwordFile}`,
    "--auth=scram-sha-256",
    "--encoding=UTF8",
    "--locale=C",
    `--lc-ctype=${process.platform === "darwin" ? "en_US.UTF-8" : "C.UTF-8"}`,
  ];
  try {
    const env = { ...program.env, LC_ALL: "C", TZ: "UTC" };
    await promisify(execFile)(join(dirname(program.path), "initdb"), args, { ...account, env, cwd: "/" });
    renameSync(join(work, "data"), cluster);
  } catch (error) {
    const cause = messageOf(error).split("\n").slice(1).join(" ").trim() || messageOf(error);
    throw new SuretyError("server_failed", `Postgres could not create its files in ${path}: ${cause}`);
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
}

/**
 * Postgres trusts its lock file while any process has that id, which after a reboot may be a stranger.
 * The lock is real only if its port is in use too. Postgres's own check of shared memory still applies.
 */
async function clearStaleLock(cluster: string, deadline: number): Promise<void> {
  const lockFile = join(cluster, "postmaster.pid");
  const [pid = 0, , , port = 0] = (readIfPresent(lockFile) ?? "").split("\n").map(Number);
  while (isAlive(pid) && !(await isFree(port))) {
    if (Date.now() > deadline) {
      throw new SuretyError(
        "database_in_use",
        `Postgres (process ${pid}) is already running on ${cluster}. Stop it, or use another --data-dir.`,
      );
    }
    await sleep(50);
  }
  rmSync(lockFile, { force: true });
}
