import { readFileSync } from "node:fs";
import { expect, it, onTestFinished } from "vitest";
import { parse } from "yaml";
import { createClient } from "../../packages/client/src/index.ts";
import { readSettings, SERVICES } from "../../packages/host/src/index.ts";
import { freePort, startNats } from "../../packages/stack/src/index.ts";
import { checkTree } from "../../packages/state/src/index.ts";
import { hold, say, startScriptedModel } from "../../packages/testing/src/index.ts";
import { freshDatabase, freshFolder, freshNats } from "../support/fresh.ts";
import { launch, startDev, surety } from "../support/stack.ts";

const longTimeout = { timeout: 40_000 };
const { services } = parse(readFileSync("compose.yaml", "utf8"), { merge: true });

it("the services that compose.yaml starts wait for NATS, answer probes, and drain on SIGTERM", async () => {
  const answer = hold(say("Hello."));
  const [model, databaseUrl, down] = await Promise.all([
    startScriptedModel([answer]),
    freshDatabase(),
    freshNats(),
  ]);
  await down.stop();
  const dir = freshFolder();
  const given = {
    DATABASE_URL: databaseUrl,
    NATS_URL: down.url,
    OPENAI_BASE_URL: model.url,
    SURETY_API_KEY: "key",
  };
  const started = {};
  for (const name of SERVICES) {
    const { command, environment } = services[name];
    const port = await freePort();
    const env = Object.fromEntries(
      Object.keys(environment).map((variable) => [variable, given[variable] ?? ""]),
    );
    const args = command.map((word) => (word === "/workspace" ? dir : word));
    const service = launch(args, {
      cwd: dir,
      env: { ...env, SURETY_PORT: `${port}`, SURETY_DATA_DIR: freshFolder() },
    });
    started[name] = { ...service, url: `http://127.0.0.1:${port}` };
    onTestFinished(() => service.stop("SIGKILL"));
  }
  const statusOf = (url) => fetch(url).then(({ status }) => status, String);
  const probe = (path) => Promise.all(Object.values(started).map(({ url }) => statusOf(url + path)));
  const all = (status) => SERVICES.map(() => status);

  await expect.poll(() => probe("/healthz"), longTimeout).toEqual(all(200));
  expect(await probe("/readyz")).toEqual(all(503));
  const nats = await startNats({ dataDir: down.dataDir });
  onTestFinished(() => Promise.all([nats.stop(), model.close()]));
  await expect.poll(() => probe("/readyz"), longTimeout).toEqual(all(200));
  expect(await probe("/metrics")).toEqual(all(200));

  const { gateway, planner } = started;
  const client = createClient({ url: gateway.url, apiKey: "key" });
  const { runId } = await client.submit({ request: "Say hello." });
  await answer.reached;
  const drained = planner.stop();
  await expect.poll(() => statusOf(`${planner.url}/readyz`), longTimeout).toBe(503);
  answer.release();
  expect(await drained).toMatchObject({ code: 0 });
  expect(await client.wait(runId)).toMatchObject({ outcome: "completed" });
  expect(checkTree([await client.events(runId)])).toEqual([]);
  expect(model.requests).toHaveLength(1);

  await nats.stop();
  await expect.poll(() => statusOf(`${gateway.url}/readyz`), longTimeout).toBe(503);
  const ends = await Promise.all(Object.values(started).map((service) => service.stop()));
  expect(ends.map(({ code }) => code)).toEqual(all(0));
});

it("a wrong password ends the wait with one line that doesn't show it", async () => {
  const url = new URL(await freshDatabase());
  url.password = "swordfish";
  const env = {
    DATABASE_URL: url.href,
    NATS_URL: `nats://127.0.0.1:${await freePort()}`,
    SURETY_DATA_DIR: freshFolder(),
  };
  const { code, stderr } = await surety(["serve", "scheduler"], { cwd: freshFolder(), env });
  expect([code, stderr]).toEqual([
    2,
    expect.stringMatching(/^.*Postgres at .*password authentication failed.*\n$/),
  ]);
  expect(stderr).not.toContain("swordfish");
});

it("a bad setting is named with what it takes", () => {
  const urls = { DATABASE_URL: "postgres://", NATS_URL: "nats://" };
  expect(() => readSettings({ ...urls, SURETY_PORT: "80a" })).toThrow(/SURETY_PORT is not valid.*0 to 65535/);
  expect(readSettings({ ...urls, SURETY_PORT: "", SURETY_POOLS: "a, b\r" })).toMatchObject({
    SURETY_POOLS: ["a", "b"],
  });
});

const GPU_CONFIG = `import { defineAgent, defineConfig, defineTool, openai, z } from "surety";
const where = defineTool({
  name: "where", description: "Name the process.", input: z.object({}), effect: "read", pool: "gpu",
  run: () => String(process.pid),
});
export default defineConfig({
  models: { main: openai({ model: "scripted", baseURL: "http://127.0.0.1:1/v1" }) },
  tools: [where],
  agents: [defineAgent({ id: "a", model: "main", instructions: "Work.", tools: ["where"] })],
});`;

it("an executor with --pool joins a `dev` on the NATS that --nats-url names", async () => {
  const nats = await freshNats();
  onTestFinished(() => nats.stop());
  const dev = await startDev({ config: GPU_CONFIG, natsUrl: nats.url });
  onTestFinished(() => dev.stop());
  const { configFile, dataDir } = dev.options;
  const executor = launch(["serve", "executor", "--pool", "gpu", "--config", configFile], {
    cwd: dev.dir,
    env: { DATABASE_URL: dev.databaseUrl, NATS_URL: nats.url, SURETY_DATA_DIR: dataDir },
  });
  onTestFinished(() => executor.stop());

  const plan = { tasks: [{ id: "ask", kind: "tool", tool: "where", arguments: {} }] };
  const { runId } = await dev.client.submit({ request: "Where?", plan });
  expect((await dev.client.wait(runId)).finalOutput).toEqual([{ type: "text", text: String(executor.pid) }]);
  expect(dev.pids.nats).toBeUndefined();
});
