import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { call, hold, say, together } from "../packages/testing/src/index.ts";
import { BUGGY, FIX, LOOK, TESTS_PASS } from "./support/bug.ts";
import { refundTool } from "./support/refund.ts";
import { startWorld } from "./support/world.ts";

const list = (n) => call("list_files", { glob: `${n}` });
const endless = ({ step }) => together(list(step), list(-step - 1));

describe("a budget", () => {
  it.each([
    [{ maxModelCalls: 2 }, "max_model_calls", (usage) => usage.modelCalls, 2],
    [{ maxToolCalls: 3 }, "max_tool_calls", (usage) => usage.toolCalls, 3],
    [{ maxTokens: 6000 }, "max_tokens", (usage) => usage.inputTokens + usage.outputTokens, 6000],
    [{ maxCostUsd: 0.01 }, "max_cost", (usage) => usage.costUsd, 0.01],
  ])("of %j stops the run within it", async (budget, stopReason, spent, cap) => {
    const world = await startWorld({ script: endless, model: { prices: { input: 2, output: 8 } } });
    const run = await world.run({ budget });

    expect(run.stopReason).toBe(stopReason);
    expect(spent(run.usage)).toBeGreaterThan(cap / 2);
    expect(spent(run.usage)).toBeLessThanOrEqual(cap);
  });

  it("can be lowered by the caller, and never raised", async () => {
    const world = await startWorld({ script: endless, agent: { budget: { maxModelCalls: 2 } } });

    expect((await world.run({ budget: { maxModelCalls: 50 } })).usage.modelCalls).toBe(2);
  });

  it("in dollars is refused for a model without prices", async () => {
    const world = await startWorld();

    await expect(world.submit({ budget: { maxCostUsd: 1 } })).rejects.toThrow("has no prices");
  });

  it("that runs out still gets a last round of checks", async () => {
    const world = await startWorld({ script: [LOOK, FIX, "Done."], folder: BUGGY });
    const run = await world.run({ budget: { maxModelCalls: 2 }, contract: { acceptance: [TESTS_PASS] } });

    expect(run).toMatchObject({
      outcome: "partial",
      stopReason: "max_model_calls",
      verdicts: { tests: "passed" },
    });
  });
});

it("stops a command on cancellation, and the conversation goes on", async () => {
  const script = ({ last }) =>
    last === "Go." ? together(call("shell", { command: "touch began; sleep 600" }), list(1)) : "Hello.";
  const world = await startWorld({ script });
  const runId = await world.submit({ conversationId: "chat" });
  await expect.poll(() => existsSync(join(world.dir, "began")), { timeout: 30_000 }).toBe(true);
  await world.client.cancel(runId, { reason: "Changed my mind." });

  const run = await world.finish(runId);
  expect(run).toMatchObject({ outcome: "cancelled", stopReason: "cancelled" });
  expect(
    run
      .of("tool.finished")
      .slice(-2)
      .map(({ status }) => status),
  ).toEqual(["cancelled", "cancelled"]);
  expect((await world.run({ conversationId: "chat", request: "Still there?" })).text).toBe("Hello.");
});

it("ends a run at its deadline, though the model never answers", async () => {
  const world = await startWorld({ script: [hold(say("Too late."))] });

  expect(await world.run({ deadline: Date.now() + 500 })).toMatchObject({
    outcome: "failed",
    stopReason: "deadline",
  });
});

it("reports a write that a cancellation cut short as unknown", async () => {
  const { tool, ledger } = refundTool({ after: () => new Promise(() => {}) });
  const world = await startWorld({ script: [call("refund", { orderId: "A", cents: 1 })], tools: [tool] });
  const runId = await world.submit();
  await expect.poll(() => ledger, { timeout: 30_000 }).toHaveLength(1);
  await world.client.cancel(runId);

  expect((await world.finish(runId)).unresolved).toContainEqual(
    expect.objectContaining({ kind: "unknown_effect" }),
  );
});

it("warns a model that repeats one failing call, then stops it", async () => {
  const world = await startWorld({ script: () => call("read_file", { path: "missing" }) });
  const run = await world.run();

  expect(world.model.requests[3].last).toContain("same failing call 3 times");
  expect(run).toMatchObject({ stopReason: "no_progress", usage: { modelCalls: 5 } });
});

it("warns a model once that a call gives the same result, and lets it go on polling", async () => {
  const world = await startWorld({ script: ({ step }) => (step < 7 ? call("list_files", {}) : "Done.") });
  const run = await world.run();

  expect(world.model.requests[3].last).toContain("same call 3 times, with the same result");
  expect(run.of("model.corrected")).toHaveLength(1);
  expect(run.outcome).toBe("completed");
});
