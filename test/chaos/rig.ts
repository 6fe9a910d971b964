import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { createClient } from "../../packages/client/src/index.ts";
import {
  findBubblewrap,
  freePort,
  planNatsCluster,
  removeDataFolder,
  startNats,
  startPostgres,
} from "../../packages/stack/src/index.ts";
import { describeExit, spawnChild } from "../../packages/stack/src/processes/child.ts";
import { startScriptedModel } from "../../packages/testing/src/index.ts";
import { addHost } from "../fleet/hosts.ts";
import { startPooler, startS3 } from "../fleet/servers.ts";
import { startReceiver } from "../support/receiver.ts";
import { startLedger } from "./ledger.ts";

const BIN = fileURLToPath(new URL("../../bin/surety.js", import.meta.url));
const CONFIG = fileURLToPath(new URL("surety.config.mjs", import.meta.url));

/** One process that the rig has started, and can start again in the same place. */
async function keep(name, start, complaints) {
  const part = {
    name,
    running: undefined,
    isEnding: false,
    async start() {
      part.running = await start(part.running);
      part.isEnding = false;
      void part.running.exited.then(
        (exit) => part.isEnding || complaints.push(`${name} ${describeExit(exit)} unasked.`),
      );
    },
    signal: (signal) => process.kill(part.running.pid, signal),
    async end(signal) {
      if (part.isEnding) return undefined;
      part.isEnding = true;
      await (signal ? part.signal(signal) : part.running.stop());
      return part.running.exited;
    },
  };
  await part.start();
  return part;
}

/**
 * Postgres, three NATS nodes with replicated streams and the named services, each a process of its own at
 * default settings, with a scripted model. `complaints` has every error that a service logs but an outage, and every end
 * that nobody asked for. A `fleet` also has a pooler and S3, and each executor on a host with a disk of its own.
 */
export async function startRig(names: string[], script, fleet = false) {
  const root = mkdtempSync(join(tmpdir(), "surety-test-"));
  const dir = join(root, "folder");
  mkdirSync(dir);
  const complaints: string[] = [];
  const starts = [];
  const hosts = [];
  function add(name, start) {
    starts.push(keep(name, start, complaints));
    return starts.at(-1);
  }
  const [model, ledger] = await Promise.all([startScriptedModel(script, { record: false }), startLedger()]);
  const receiver = await startReceiver();
  const rented = [];

  async function stop() {
    const parts = (await Promise.allSettled(starts)).flatMap(({ value }) => value ?? []);
    await Promise.all(parts.map((part) => part.end(part.name === "postgres" ? undefined : "SIGKILL")));
    for (const host of hosts) host.remove();
    for (const server of rented) await server.stop();
    ledger.close();
    receiver.close();
    await model.close();
    removeDataFolder(root);
  }

  async function start() {
    const startNode = (cluster, index) =>
      add("nats", (last) => startNats({ dataDir: join(root, `nats-${index}`), cluster, port: last?.port }));
    const places = await planNatsCluster(3);
    const [postgres, ...nodes] = await Promise.all([
      add("postgres", (last) => startPostgres({ dataDir: root, port: last?.port })),
      ...places.map(startNode),
    ]);
    if (fleet) rented.push(await startPooler(postgres.running.url), await startS3());
    const [pooler, s3] = rented;
    const port = await freePort();
    const env = {
      PATH: process.env.PATH,
      SURETY_BWRAP: await findBubblewrap(),
      DATABASE_URL: pooler?.urlOf(postgres.running.url) ?? postgres.running.url,
      ...s3?.env,
      CHAOS_REPOSITORY: makeRepository(join(root, "repository")),
      NATS_URL: nodes.map(({ running }) => running.url).join(","),
      SURETY_NATS_REPLICAS: "3",
      SURETY_API_KEY: "key",
      SURETY_DATA_DIR: join(root, "data"),
      CHAOS_MODEL_URL: model.url,
      CHAOS_LEDGER_URL: ledger.url,
      CHAOS_RECEIVER_HOST: receiver.host,
    };
    const argsOf = (name) => [
      BIN,
      "serve",
      name,
      "--config",
      CONFIG,
      "--dir",
      dir,
      "--port",
      String(name === "gateway" ? port : 0),
    ];
    async function addService(name, index) {
      if (!fleet || name !== "executor") return add(name, () => startService(argsOf(name), env, complaints));
      const disk = join(root, `disk-${index}`);
      const host = await addHost(index, { ...env, SURETY_DATA_DIR: disk });
      hosts.push(host);
      const part = await add(name, () => startService(argsOf(name), host.env, complaints, host.launcher));
      return Object.assign(part, { host, disk });
    }
    const services = await Promise.all(names.map(addService));
    const client = createClient({ url: `http://127.0.0.1:${port}`, apiKey: "key", retryMs: 300_000 });
    const wipe = (node) => rmSync(node.running.storeDir, { recursive: true, force: true });
    return { postgres, nodes, services, client, ledger, receiver, dir, complaints, wipe, s3, stop };
  }

  return start().catch(async (error) => {
    await stop();
    throw error;
  });
}

function makeRepository(path) {
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args]);
  git("init", "--quiet", path);
  git("-C", path, "commit", "--quiet", "--allow-empty", "--message", "Start");
  return path;
}

async function startService(args, env, complaints, launcher = []) {
  const options = { env, stdio: ["ignore", "pipe", "inherit"], stopSignal: "SIGTERM", graceMs: 120_000 };
  const [program, ...rest] = [...launcher, process.execPath, ...args];
  const service = await spawnChild(program, rest, options);
  await new Promise((ready, failed) => {
    void service.exited.then((exit) =>
      failed(new Error(`The ${args[2]} ${describeExit(exit)} as it started.`)),
    );
    createInterface(service.child.stdout).on("line", (line) => {
      if (line.includes('"msg":"Ready"')) ready();
      if (/^\{"level":[56]0/.test(line) && !line.includes('"type":"UnavailableError"'))
        complaints.push(`Logged: ${line}`);
    });
  });
  return service;
}
