import { createRequire } from "node:module";
import { Worker as Thread } from "node:worker_threads";
import { MAX_BLOCKED_MS, type Workers } from "#runtime";
import type { DatabaseOptions } from "./database.ts";

const TICK_MS = 500;
/** With the second between beats, this leaves half a lease for the thread to connect. */
const BLOCKED_AFTER_MS = 1_500;

type ThreadData = {
  driver: string;
  url: string;
  id: string;
  tickMs: number;
  fromMs: number;
  untilMs: number;
};

/** A thread with a connection of its own, which beats when it stops hearing from the event loop. */
export function postgresKeepAlive({
  url,
  logger,
}: Pick<DatabaseOptions, "url" | "logger">): Workers["keepAlive"] {
  return (id) => {
    const workerData: ThreadData = {
      driver: createRequire(import.meta.url).resolve("pg"),
      url,
      id,
      tickMs: TICK_MS,
      fromMs: BLOCKED_AFTER_MS,
      untilMs: MAX_BLOCKED_MS,
    };
    const thread = new Thread(`(${String(beatWhileBlocked)})(require)`, {
      eval: true,
      execArgv: [],
      workerData,
    });
    thread.on("error", (err) => logger?.warn({ err }, "The thread that beats during a block has ended"));
    thread.on("message", (blockedMs: number) =>
      logger?.warn(
        { blockedMs },
        "The event loop was blocked. Move that work to a thread, or its tool to a pool",
      ),
    );
    const ticks = setInterval(() => thread.postMessage(null), TICK_MS);
    return {
      async stop() {
        clearInterval(ticks);
        await thread.terminate();
      },
    };
  };
}

/** The thread's whole program. It is sent there as text, so it can use nothing else of this module. */
function beatWhileBlocked(load: NodeJS.Require): void {
  const { parentPort, workerData } = load("node:worker_threads") as typeof import("node:worker_threads");
  const { driver, url, id, tickMs, fromMs, untilMs } = workerData as ThreadData;
  const { Pool } = load(driver) as typeof import("pg");
  const pool = new Pool({
    connectionString: url,
    max: 1,
    connectionTimeoutMillis: 5_000,
    query_timeout: 5_000,
  });
  // A failed beat needs no handling: the next one follows, and silence has a safe outcome.
  const ignore = () => {};
  pool.on("error", ignore);

  let blockedMs = 0;
  parentPort?.on("message", () => {
    if (blockedMs >= fromMs) parentPort.postMessage(blockedMs);
    blockedMs = 0;
  });
  setInterval(() => {
    blockedMs += tickMs;
    if (blockedMs < fromMs || blockedMs > untilMs || pool.waitingCount > 0) return;
    pool
      .query("update surety.workers set beat_at = now(), steady_since = now() where id = $1", [id])
      .catch(ignore);
  }, tickMs);
}
