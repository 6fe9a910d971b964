import { expect, it, onTestFinished } from "vitest";
import { openai } from "../packages/host/src/public.ts";
import {
  call,
  cut,
  fail,
  hold,
  inOrder,
  raw,
  say,
  stall,
  startScriptedModel,
} from "../packages/testing/src/index.ts";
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

it("asks a model that only reported progress to go on", async () => {
  const output = [
    { type: "message", phase: "commentary", content: [{ type: "output_text", text: "I'll look." }] },
  ];
  const script = [raw(JSON.stringify({ status: "completed", output })), "Found it."];
  const world = await startWorld({ script, model: { api: "responses" } });
  const run = await world.run();

  expect(run.of("candidate.proposed")).toMatchObject([{ text: "Found it." }]);
  expect(world.model.requests[1].body).toContain(`"content":"I'll look.","phase":"commentary"`);
});

it("compacts the history when a request is larger than a minute's allowance", async () => {
  const message = "Request too large on tokens per min (TPM): Limit 30000, Requested 45000.";
  const script = inOrder([LOOK, fail(429, { code: "rate_limit_exceeded", message }), "Done."]);
  const run = await (await startWorld({ script, folder: BUGGY })).run();

  expect(run.text).toBe("Done.");
  expect(run.of("context.compacted")).not.toEqual([]);
});

it("raises a budget's cap for a model whose reasoning used all of it", async () => {
  const spent = say("", { finish: "length", usage: { inputTokens: 10, outputTokens: 8_192 } });
  const world = await startWorld({ script: inOrder([spent, call("list_files"), "Done."]) });
  await world.run({ budget: { maxTokens: 1_000_000 } });

  expect(world.model.requests.map(({ json }) => json.max_tokens)).toEqual([8_192, 64_000, 32_000]);
});

it("leaves room for reasoning from the start where the model is known to reason", async () => {
  const world = await startWorld({ script: ["Done."], model: { model: "gpt-6.2-sol" } });
  await world.run({ budget: { maxTokens: 1_000_000 } });

  expect(world.model.requests[0].json.max_completion_tokens).toBe(32_000);
});

it("names the models on offer when a run fails on an unknown one", async () => {
  const world = await startWorld({ script: ["Done."], scripted: { models: [{ id: "next" }] } });
  const run = await world.run();

  expect(run.stopReason).toBe("model_error");
  expect(JSON.stringify(run.events.at(-1))).toContain("The endpoint offers: next.");
});
