// `surety dev` on a data folder of its own, with every setting at its default, driven through the HTTP client.
import { execFileSync, fork, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import pg from "pg";
import { createClient } from "surety/client";
import { removeDataFolder, YOUNG_GENERATION } from "#stack";
import { NEWEST_FORMAT } from "../dist/packages/contracts/src/index.js";

const here = (name) => fileURLToPath(new URL(name, import.meta.url));

/** Runs `measure` on a new stack, and leaves nothing behind. */
export async function withStack(measure) {
  const stack = new Stack();
  try {
    [stack.env.BENCH_MODEL_URL] = await once(stack.model, "message");
    await stack.start();
    return await measure(stack);
  } finally {
    await stack.stop();
    stack.model.kill();
    removeDataFolder(stack.dataDir);
  }
}

class Stack {
  dataDir = mkdtempSync(join(tmpdir(), "surety-bench-"));
  model = fork(here("model.mjs"));
  env = {
    ...process.env,
    SURETY_POOLS: "default",
    SURETY_LOG_LEVEL: "warn",
    BENCH_REPOSITORY: join(this.dataDir, "repository"),
  };
  #stops = [];

  /** Starts a command on this stack's folders. Its `stop` drains it. */
  launch(...args) {
    const dir = join(this.dataDir, "files");
    mkdirSync(dir, { recursive: true });
    const dataDir = args.includes("--data-dir") ? [] : ["--data-dir", this.dataDir];
    const flags = ["--config", here("surety.config.mjs"), "--dir", dir, ...dataDir];
    const env = { ...this.env, DATABASE_URL: this.databaseUrl, NATS_URL: this.natsUrl };
    const child = spawn(process.execPath, [YOUNG_GENERATION, here("../bin/surety.js"), ...args, ...flags], {
      env,
      stdio: ["ignore", "pipe", "inherit"],
    });
    if (args[0] === "serve") this.pids[`${args[1]} ${this.#stops.length}`] = child.pid;
    const closed = once(child, "close");
    this.#stops.push(() => child.kill() && closed);
    return createInterface(child.stdout);
  }

  async start() {
    for await (const line of this.launch("dev", "--json", "--port", "0")) {
      const ready = JSON.parse(line);
      return Object.assign(this, ready, { client: createClient(ready) });
    }
    throw new Error("The stack did not start.");
  }

  async stop() {
    for (const stop of this.#stops.splice(0).reverse()) await stop();
  }

  /** One run to its end. Its answer must be right, or the figure would mean nothing. */
  async run({ steps, tool = "read", ...input }) {
    const { runId } = await this.client.submit({ request: `${tool} ${steps}`, ...input });
    const { finalOutput, stopReason } = await this.client.wait(runId);
    if (finalOutput[0]?.text !== `done ${steps}`) throw new Error(`Run ${runId} went wrong: ${stopReason}.`);
  }

  /** The first value of a query. */
  async ask(query) {
    // Only a session that names the database's format may write to it.
    const database = new pg.Client({
      connectionString: this.databaseUrl,
      options: `-c surety.format=${NEWEST_FORMAT}`,
    });
    await database.connect();
    const { rows } = await database.query({ text: query, rowMode: "array" }).finally(() => database.end());
    return Number(rows[0]?.[0]);
  }

  /** Postgres publishes an idle connection's counts within ten seconds. */
  async transactions() {
    await sleep(11_000);
    return this.ask("select xact_commit from pg_stat_database where datname = current_database()");
  }

  async until(query, count) {
    while ((await this.ask(query)) < count) await sleep(500);
  }

  /** The most resident memory that each service has had, in MB. */
  peakMemory() {
    const { postgres: _, nats: __, ...services } = this.pids;
    const peakOf = (pid) =>
      Math.round(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1] / 1024);
    return Object.fromEntries(Object.entries(services).map(([name, pid]) => [name, peakOf(pid)]));
  }

  /** Each service's resident memory, in MB. */
  memory() {
    const { postgres: _, nats: __, ...services } = this.pids;
    const residentOf = (pid) => Math.round(execFileSync("ps", ["-o", "rss=", "-p", pid]) / 1024);
    return Object.fromEntries(Object.entries(services).map(([name, pid]) => [name, residentOf(String(pid))]));
  }
}
