import { describe, expect, it, onTestFinished } from "vitest";
import { defineTool, openai, z } from "../../packages/host/src/public.ts";
import { call, cut, fail, say, startScriptedModel } from "../../packages/testing/src/index.ts";
import { runnerWith } from "./runner.fixture.ts";

describe("a provider that is down", () => {
  it("is waited for without spending the budget, or the tries that other failures get", async () => {
    const replies = [];
    const { client, start, skip, resultOf } = await runnerWith({
      script: () => replies.shift() ?? fail(503),
    });
    const runId = await start({ budget: { maxModelCalls: 2 } });
    await skip({ minutes: 5 });
    expect(await client.get(runId)).toMatchObject({ waiting: [{ for: "retry" }] });

    replies.push(cut(say("Half")), "Done.");
    await skip({ minutes: 1 });
    expect(await resultOf(runId)).toMatchObject({ outcome: "completed", usage: { modelCalls: 2 } });
  });

  it("is given up after retry.forMs, by runs in the queue too", async () => {
    const { start, skip, resultOf } = await runnerWith({
      script: () => fail(429),
      model: { retry: { forMs: 90_000 } },
    });
    const runIds = await Promise.all(Array.from({ length: 6 }, () => start()));
    await skip({ seconds: 75 });
    expect(await Promise.all(runIds.map(resultOf))).toEqual(Array(6).fill(undefined));

    await skip({ seconds: 20 });
    expect(await Promise.all(runIds.map(resultOf))).toMatchObject(
      Array(6).fill({ stopReason: "model_error" }),
    );
  });

  it("gives way to a fallback model after a few tries", async () => {
    const spare = await startScriptedModel(["From the spare."]);
    onTestFinished(spare.close);
    const { start, skip, resultOf, model } = await runnerWith({
      script: () => fail(503),
      agent: { fallbackModel: "spare" },
      config: { models: { spare: openai({ model: "spare", baseURL: spare.url }) } },
    });
    const runIds = await Promise.all(Array.from({ length: 4 }, () => start()));
    await skip({ seconds: 10 });

    const answered = { finalOutput: [{ text: "From the spare." }] };
    expect(await Promise.all(runIds.map(resultOf))).toMatchObject(Array(4).fill(answered));
    expect(model.requests).toHaveLength(4 * 5);
  });
});

describe("a tool with retry", () => {
  const flaky = { name: "flaky", description: "", input: z.object({}), retry: { attempts: 7 } };

  it.each([
    { effect: "read", failures: 6, status: "ok", runs: 7 },
    { effect: "idempotent", failures: 7, status: "error", runs: 7 },
    { effect: () => "write", failures: 1, status: "error", runs: 1 },
  ])("ends as $status after $runs runs, under one key", async ({ effect, failures, status, runs }) => {
    const keys = [];
    function run(_, { idempotencyKey }) {
      if (keys.push(idempotencyKey) <= failures) throw new Error("Busy.");
    }
    const tools = [defineTool({ ...flaky, effect, run })];
    const { start, skip, all, resultOf } = await runnerWith({ tools, script: [call("flaky"), "Done."] });
    const runId = await start();
    await skip({ minutes: 1 });

    expect(await all(runId, "tool.finished")).toMatchObject([{ status }]);
    expect([keys.length, new Set(keys).size, (await resultOf(runId)).usage.toolCalls]).toEqual([runs, 1, 1]);
  });

  it("can't be a write", () => {
    expect(() => defineTool({ ...flaky, run() {} })).toThrow("A write is never retried");
  });
});
