import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, realpathSync, statSync, symlinkSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { SERVICES } from "#contracts";
import { freshFolder } from "../../../test/support/fresh.ts";
import { defaultDataDir, findStack, freePort, removeDataFolder, startStack } from "./index.ts";
import { bin, connectNats, isRunning, longTimeout, query } from "./stack.fixture.ts";

/** The stand-in services never connect, so most tests start no servers. */
const givenServers = { databaseUrl: "postgres://given", natsUrl: "nats://given" };

function setUp(overrides = {}) {
  const notices: string[] = [];
  const seen = {};
  const options = {
    dataDir: realpathSync(freshFolder()),
    dir: realpathSync(freshFolder()),
    port: 0,
    bin,
    prepare() {},
    onLog(line, source) {
      if (source === "stack") notices.push(line);
      else if (line.startsWith("{")) seen[source] = JSON.parse(line);
    },
    ...overrides,
  };
  onTestFinished(() => removeDataFolder(options.dataDir));
  async function start() {
    const stack = await startStack(options);
    onTestFinished(() => stack.stop());
    return stack;
  }
  return { options, notices, seen, start };
}

const gatewayPid = async (stack) => Number(await (await fetch(stack.url)).text());
const drained = (dataDir) => readFileSync(join(dataDir, "drained"), "utf8").trim().split("\n").sort();

it("runs seven processes, restarts each at the same address, and leaves none behind", async () => {
  const { start, options, notices } = setUp({
    prepare: ({ databaseUrl }) => query(databaseUrl, "create table prepared as select 1 as one"),
  });
  const stack = await start();
  expect(Object.keys(stack.pids).sort()).toEqual([...SERVICES, "postgres", "nats"].sort());

  for (const name of ["gateway", "postgres", "nats"]) {
    const killed = stack.pids[name];
    process.kill(killed, "SIGKILL");
    await expect.poll(() => stack.pids[name], longTimeout).not.toBe(killed);
    expect(notices).toContain(`${name} was killed by SIGKILL; starting it again`);
  }
  expect(await gatewayPid(stack)).toBe(stack.pids.gateway);
  expect(await query(stack.databaseUrl, "table prepared")).toEqual([{ one: 1 }]);
  await (await connectNats(stack.natsUrl)).close();
  expect(await findStack(options.dataDir)).toEqual(JSON.parse(JSON.stringify(stack)));

  await stack.stop();
  expect(Object.values(stack.pids).filter(isRunning)).toEqual([]);
  expect(drained(options.dataDir)).toEqual([...SERVICES].sort());
  expect(await findStack(options.dataDir)).toBeUndefined();
});

it("gives every service its settings, and the key to the gateway alone", async () => {
  const env = { SURETY_API_KEY: "another's", DATABASE_URL: "postgres://another", EXTRA: "yes" };
  const { start, options, seen } = setUp({ ...givenServers, config: "/agents.ts", env });
  const stack = await start();
  await expect.poll(() => Object.keys(seen)).toHaveLength(5);

  expect(seen.planner.args).toEqual(["serve", "planner", "--config", "/agents.ts", "--dir", options.dir]);
  expect(seen.planner.env).toMatchObject({
    DATABASE_URL: "postgres://given",
    NATS_URL: "nats://given",
    SURETY_DATA_DIR: options.dataDir,
    SURETY_PORT: "0",
    EXTRA: "yes",
  });
  expect(SERVICES.filter((name) => seen[name].env.SURETY_API_KEY)).toEqual(["gateway"]);
  expect(seen.gateway.env.SURETY_API_KEY).toBe(stack.apiKey);
  for (const file of ["api.key", "stack.json"]) {
    expect(statSync(join(options.dataDir, file)).mode & 0o777).toBe(0o600);
  }

  await stack.stop();
  expect((await start()).apiKey).toBe(stack.apiKey);
});

it("refuses a taken port before it starts anything", async () => {
  const port = await freePort();
  const squatter = createServer().listen(port, "127.0.0.1");
  await once(squatter, "listening");
  onTestFinished(() => void squatter.close());
  const { start, options } = setUp({ port });
  await expect(start()).rejects.toThrow(`Port ${port} is in use. Name another with --port`);
  expect(existsSync(join(options.dataDir, "postgres"))).toBe(false);
});

it("throws a service's own line, and stops everything else", async () => {
  let urls;
  const { start } = setUp({
    env: { REFUSE: "planner", HANG: "executor" },
    prepare: (given) => void (urls = given),
  });
  await expect(start()).rejects.toMatchObject({ code: "service_failed", message: "No model key. Set one." });
  await expect(query(urls.databaseUrl, "select 1")).rejects.toThrow("ECONNREFUSED");
  await expect(connectNats(urls.natsUrl)).rejects.toThrow("CONNECTION_REFUSED");
});

it("names the error of a service that crashes at start", async () => {
  await expect(setUp({ ...givenServers, env: { CRASH: "scheduler" } }).start()).rejects.toThrow(
    "The scheduler exited with code 1 at start: TypeError: the config is broken",
  );
});

it("drains on a restart, and recovers from a restart that failed", async () => {
  const env = { REFUSE: "" };
  const { start, options } = setUp({ ...givenServers, env });
  const stack = await start();
  const before = Object.values(stack.pids);

  await stack.restartServices();
  expect(drained(options.dataDir)).toEqual([...SERVICES].sort());
  expect(before.filter(isRunning)).toEqual([]);

  env.REFUSE = "gateway";
  const [broken, mended] = [stack.restartServices(), stack.restartServices()];
  await expect(broken).rejects.toThrow("No model key");
  env.REFUSE = "";
  await mended;
  expect(await gatewayPid(stack)).toBe(stack.pids.gateway);
});

it("lets one of two stacks have a data folder", async () => {
  const { start } = setUp(givenServers);
  const outcomes = await Promise.allSettled([start(), start()]);
  expect(outcomes.filter(({ status }) => status === "rejected")).toMatchObject([
    { reason: { code: "stack_running" } },
  ]);
});

it("leaves no process behind when its own is killed, and starts again at once", async () => {
  const { start, options } = setUp();
  const script = `
    const { createJiti } = await import("jiti");
    const { startStack } = await createJiti(process.cwd()).import(${JSON.stringify(join(bin, "../index.ts"))});
    await startStack({ ...${JSON.stringify(options)}, prepare() {}, onLog() {} });`;
  const parent = spawn(process.execPath, ["--input-type=module", "-e", script], { stdio: "inherit" });
  onTestFinished(() => void parent.kill("SIGKILL"));
  await expect.poll(() => findStack(options.dataDir), longTimeout).toBeDefined();
  const { pids } = await findStack(options.dataDir);

  process.kill(pids.nats, "SIGSTOP");
  parent.kill("SIGKILL");
  await once(parent, "exit");
  expect(await findStack(options.dataDir)).toBeUndefined();
  expect(await query((await start()).databaseUrl, "select 1 as one")).toEqual([{ one: 1 }]);
  await expect.poll(() => Object.values(pids).filter(isRunning), longTimeout).toEqual([]);
});

it("names the default data folder from the real path", () => {
  const [dir, link] = [freshFolder(), join(freshFolder(), "link")];
  symlinkSync(dir, link);
  expect(defaultDataDir(link)).toBe(defaultDataDir(dir));
  expect(defaultDataDir(freshFolder())).not.toBe(defaultDataDir(dir));
  expect(() => defaultDataDir(join(dir, "absent"))).toThrow("is not a folder");
});
