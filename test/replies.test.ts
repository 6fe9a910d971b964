import { expect, it } from "vitest";
import { call, fail, say } from "../packages/testing/src/index.ts";
import { startWorld } from "./support/world.ts";

it("records who was asked, what it could do and how it replied, where traceRef points", async () => {
  const script = [call("list_files", {}, { id: "theirs" }), "Done."];
  const world = await startWorld({ script, model: { capabilities: { images: false } } });
  const run = await world.run();

  const [{ provider, model, manifest }] = run.of("model.requested");
  expect({ provider, model }).toEqual({ provider: new URL(world.model.url).host, model: "scripted" });
  const { encoding } = JSON.parse(await world.download({ sha256: manifest.preamble }));
  expect(encoding.capabilities).toMatchObject({ tools: true, images: false });
  expect(run.of("model.responded")[0]).toMatchObject({
    providerRequestId: expect.stringMatching(/^req_/),
    providerResponseId: expect.stringMatching(/^chatcmpl-/),
    latencyMs: expect.any(Number),
    finish: "tool_calls",
    calls: [{ providerId: "theirs" }],
  });
  expect(run.traceRef).toBe(`/v1/runs/${run.runId}/events`);
});

it.each([
  ["a filtered reply", say("Half an ans", { finish: "content_filter" })],
  ["a filtered request", fail(400, { code: "content_filter" })],
])("stops at %s, and asks no more", async (_, turn) => {
  const world = await startWorld({ script: () => turn });

  expect(await world.run()).toMatchObject({
    outcome: "failed",
    stopReason: "model_refused",
    finalOutput: [],
  });
  expect(world.model.requests).toHaveLength(1);
});

it("stops with context_overflow when the request alone is too long, whoever notices", async () => {
  const script = () => fail(400, { code: "context_length_exceeded" });
  const world = await startWorld({ script, model: { contextWindow: 32_000 } });
  const overflow = { outcome: "failed", stopReason: "context_overflow" };

  expect(await world.run({ request: "word ".repeat(40_000) })).toMatchObject({
    ...overflow,
    usage: { modelCalls: 0 },
  });
  expect(await world.run({ request: "word ".repeat(8000) })).toMatchObject({
    ...overflow,
    usage: { modelCalls: 1 },
  });
});
