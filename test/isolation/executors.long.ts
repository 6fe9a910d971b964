import { once } from "node:events";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { createClient } from "../../packages/client/src/index.ts";
import { call, say, startScriptedModel } from "../../packages/testing/src/index.ts";
import { freshNats } from "../support/fresh.ts";
import { launch, startDev } from "../support/stack.ts";

/* Real executor processes. Workspace north has the faulty tools, and south has 20 writes in flight. */

const configFile = fileURLToPath(new URL("surety.config.mjs", import.meta.url));
const LONG = { timeout: 30_000, interval: 50 };

/** The outside world answers `/held` when the test says so, and anything else after a moment. */
const held = [];
const outside = createServer((request, response) => {
  const answer = () => response.setHeader("connection", "close").end("Done.");
  if (request.url === "/held") held.push(answer);
  else setTimeout(answer, 400);
});
const release = () => held.splice(0).forEach((answer) => answer());

/** The call that each run's scripted model makes, by the run's id, which is also its request. */
const calls = new Map();
let model, nats, dev, north, south;

beforeAll(async () => {
  await once(outside.listen(0, "127.0.0.1"), "listening");
  const script = ({ step, user }) => (step > 0 ? say("Done.") : calls.get(/run-\d+/.exec(user)[0]));
  [model, nats] = await Promise.all([startScriptedModel(script, { record: false }), freshNats()]);
  const env = {
    MODEL_URL: model.url,
    OUTSIDE_URL: `http://127.0.0.1:${outside.address().port}`,
    NODE_OPTIONS: "--max-old-space-size=150",
  };
  dev = await startDev({ configFile, env, natsUrl: nats.url });
  async function tenant(workspaceId) {
    await dev.client.workspaces.create(workspaceId).catch(() => undefined);
    const { key } = await dev.client.keys.create({ name: "test", scopes: ["submit", "read"], workspaceId });
    return createClient({ url: dev.url, apiKey: key });
  }
  [north, south] = [await tenant("north"), await tenant("south")];
});

afterAll(async () => {
  outside.close().closeAllConnections();
  await dev?.stop();
  await Promise.all([model?.close(), nats?.stop()]);
});

/** A run of one call: its result, and the call's. */
async function run(client, tool, args, agentId = "main") {
  const runId = `run-${calls.size}`;
  calls.set(runId, call(tool, args));
  await client.submit({ runId, agentId, request: runId });
  const result = await client.wait(runId);
  const events = await client.events(runId);
  const expired = events.filter(({ type }) => type === "attempt.expired").length;
  return { ...result, ...events.find(({ type }) => type === "tool.finished")?.data, expired };
}

/** Resolves once the outside world holds all of their requests. */
async function inFlight(count, tool, args?) {
  const expected = held.length + count;
  const runs = Array.from({ length: count }, () => run(south, tool, { path: "held", ...args }));
  await vi.waitFor(() => expect(held).toHaveLength(expected), LONG);
  return { ended: Promise.all(runs) };
}

const untouched = (runs) => runs.map(() => ({ outcome: "completed", status: "ok", expired: 0 }));

it("a stray error fails its own call, and no other notices", async () => {
  const pids = await dev.currentPids();
  const { ended } = await inFlight(20, "send");
  const stray = expect.stringContaining("A stray error.");
  const cases = [
    ["bad_read", "timer", { status: "error", observation: stray, attempt: 1 }],
    ["bad_read", "rejection", { status: "error", observation: stray, attempt: 1 }],
    ["bad_write", "timer", { status: "unknown", observation: stray }],
    ["bad_write", "afterwards", { status: "ok" }],
    ["bad_read", "emitter", { status: "timeout" }],
    ["bad_read", "listener", { status: "timeout" }],
  ];
  const faulty = await Promise.all(cases.map(([tool, fault]) => run(north, tool, { fault })));
  expect(faulty).toMatchObject(cases.map(([, , expected]) => expected));
  // HOOKS
  release();
  expect(await ended).toMatchObject(untouched(await ended));
  expect(await dev.currentPids()).toEqual(pids);
});

it("an event loop that is blocked for 8 s costs no attempt and no result", async () => {
  const { databaseUrl, dataDir, dir, env } = dev.options;
  const second = launch(["serve", "executor", "--config", configFile, "--dir", dir, "--data-dir", dataDir], {
    env: { ...env, DATABASE_URL: databaseUrl, NATS_URL: nats.url },
  });
  try {
    await second.printed(/"Ready"/);
    // The answers arrive during the block, and so does the timeout of the last ten.
    const batches = [await inFlight(10, "send"), await inFlight(10, "send", { timeoutMs: 7_000 })];
    const block = run(north, "bad_read", { fault: "block" });
    await sleep(3_000);
    release();
    const runs = (await Promise.all([...batches.map(({ ended }) => ended), block])).flat();
    expect(runs).toMatchObject(untouched(runs));
  } finally {
    await second.stop();
  }
});

it("the retries of a tool that ends its process run apart, and its run names it", {
  timeout: 180_000,
}, async () => {
  const [writes, reads] = [await inFlight(20, "send"), await inFlight(3, "lookup")];
  let deadly;
  void Promise.all(["exit", "memory"].map((fault) => run(north, "bad_read", { fault }))).then(
    (runs) => (deadly = runs),
  );
  expect(new Set((await writes.ended).map(({ status }) => status))).toEqual(new Set(["unknown"]));

  const answering = setInterval(release, 400);
  const later = [];
  while (!deadly) later.push(await run(south, "send", { path: "soon" }));
  clearInterval(answering);

  expect(await reads.ended).toMatchObject([1, 2, 3].map(() => ({ status: "ok", attempt: 2 })));
  expect(later.filter(({ status }) => status !== "ok")).toEqual([]);
  const observation = expect.stringContaining('the tool "bad_read" is suspected');
  expect(deadly).toMatchObject([1, 2].map(() => ({ status: "interrupted", observation })));
});
