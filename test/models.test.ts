import { expect, it, onTestFinished } from "vitest";
import { openai } from "../packages/host/src/public.ts";
import { call, cut, fail, hold, say, stall, startScriptedModel } from "../packages/testing/src/index.ts";
import { BUGGY, FIX, LOOK, TESTS_PASS } from "./support/bug.ts";
import { startWorld } from "./support/world.ts";

it.each([
  { api: "chat", stream: false },
  { api: "responses", stream: true },
  { api: "responses", stream: false },
])("fixes the bug over %j", async (model) => {
  const world = await startWorld({ script: [LOOK, FIX, "Done."], folder: BUGGY, model });

  expect((await world.run({ contract: { acceptance: [TESTS_PASS] } })).outcome).toBe("completed");
});

it("gives tools to a model that has none, through plain text", async () => {
  const script = [
    '<tool_call>{"name": "read_file", "arguments": {"path": "README.md"}}</tool_call>',
    "Done.",
  ];
  const world = await startWorld({ script, folder: BUGGY, model: { capabilities: { tools: false } } });
  await world.run();

  expect(world.model.requests[1]).toMatchObject({
    tools: [],
    last: expect.stringContaining("Adds two numbers."),
  });
});

it("records the raw reply, the cost, and usage that it had to estimate", async () => {
  const script = [
    call("list_files", {}, { usage: { inputTokens: 1000, outputTokens: 10 } }),
    say("Done.", { usage: null }),
  ];
  const world = await startWorld({ script, model: { prices: { input: 2, output: 100 } } });
  const run = await world.run();

  const [counted, estimated] = run.of("model.responded");
  expect(counted.usage).toMatchObject({ inputTokens: 1000, costUsd: 0.003 });
  expect(estimated.usage.estimated).toBe(true);
  expect(await world.download(estimated.raw)).toMatch(/^data: \{[\s\S]*\[DONE\]/);
});

it("waits out Retry-After with a timer in the log", async () => {
  const world = await startWorld({ script: [fail(429, { headers: { "retry-after": "1" } }), "Done."] });
  const { events, outcome } = await world.run();

  const failed = events.find(({ type }) => type === "model.failed");
  const again = events.findLast(({ type }) => type === "model.requested");
  expect(again.at - failed.at).toBeGreaterThanOrEqual(990);
  expect({ outcome, attempt: again.data.attempt }).toEqual({ outcome: "completed", attempt: 2 });
});

it("never retries what is final", async () => {
  const world = await startWorld({ script: [fail(429, { code: "insufficient_quota" }), "Done."] });

  expect(await world.run()).toMatchObject({ stopReason: "model_error", finalOutput: [] });
  expect(world.model.requests).toHaveLength(1);
});

it("hands the task to the fallback model", async () => {
  const spare = await startScriptedModel([call("list_files"), "From the spare."]);
  onTestFinished(spare.close);
  const config = { models: { spare: openai({ model: "spare", baseURL: spare.url }) } };
  const world = await startWorld({ script: () => fail(401), agent: { fallbackModel: "spare" }, config });

  expect((await world.run()).text).toBe("From the spare.");
  expect(world.model.requests).toHaveLength(1);
});

it("runs no call of a reply that stalled, was cut or hit the length limit", async () => {
  const touch = (options) => call("shell", { command: "touch ran" }, options);
  const lines = [stall(touch()), cut(touch()), touch({ finish: "length" }), say("Done.")];
  const world = await startWorld({ script: () => lines.shift(), model: { idleTimeoutMs: 1000 } });
  const run = await world.run();

  expect(run.of("model.failed").map(({ error }) => error.code)).toEqual(["stalled", "incomplete"]);
  expect(run.of("model.corrected")).toMatchObject([{ fault: "truncated" }]);
  expect(run).toMatchObject({ outcome: "completed", usage: { toolCalls: 0 } });
});

it("streams text to a follower, and voids it on a retry", async () => {
  const first = hold(cut(say("Half a thou")));
  const lines = [first, say("A whole thought.")];
  const world = await startWorld({ script: () => lines.shift() });
  const runId = await world.submit();
  const shown = [""];
  for await (const { type, data } of world.client.follow(runId)) {
    if (type === "model.requested") first.release();
    if (type === "model.delta") shown.push(data.reset ? "" : shown.at(-1) + data.text);
  }

  expect(shown.at(-1)).toBe("A whole thought.");
  expect(shown).toContain("Half a thou");
});

it("holds a model's concurrency limit across runs", async () => {
  const [held, free] = [hold(say("Done.")), await startScriptedModel(["Done."])];
  onTestFinished(free.close);
  const world = await startWorld({
    script: [held],
    model: { limits: { concurrency: 2 } },
    agents: [{ id: "other", model: "free" }],
    config: { models: { free: openai({ model: "free", baseURL: free.url }) } },
  });
  const runIds = await Promise.all(Array.from({ length: 6 }, () => world.submit()));
  await Promise.all(runIds.map((runId) => world.until(runId, "task.started")));
  await expect.poll(() => world.model.requests.length, { timeout: 30_000 }).toBeGreaterThanOrEqual(2);

  // By the end of a whole later run, the planner has had its turn at all six.
  await world.run({ agentId: "other" });
  expect(world.model.requests).toHaveLength(2);
  held.release();
  const runs = await Promise.all(runIds.map(world.finish));
  expect(runs.map(({ outcome }) => outcome)).toEqual(Array(6).fill("completed"));
});
