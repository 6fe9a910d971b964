import { expect, it, onTestFinished } from "vitest";
import { defineMiddleware, openai } from "../../packages/host/src/public.ts";
import { hold, say, startScriptedModel } from "../../packages/testing/src/index.ts";
import { startServices } from "./services.fixture.ts";

it("holds a model's limit across two planners", async () => {
  const first = hold(say("First."));
  const model = await startScriptedModel(({ user }) => (user === "first" ? first : "Second."));
  onTestFinished(model.close);
  const built = new Set();
  const counting = defineMiddleware({
    name: "counting",
    beforeModel(_, { runId }) {
      built.add(runId);
    },
  });
  const main = openai({ model: "scripted", baseURL: model.url, limits: { concurrency: 1 } });
  const { client, planner, start } = await startServices({
    script: [],
    tools: [],
    agents: [{ middleware: ["counting"] }],
    config: { models: { main }, middleware: [counting] },
  });
  // The held request takes its planner's only slot, so the second run goes to the other.
  await planner.stop();
  await Promise.all([start("planner", { SURETY_SLOTS: "1" }), start("planner", { SURETY_SLOTS: "1" })]);

  await client.submit({ runId: "first", request: "first" });
  await first.reached;
  // The third is built only once the second has left that slot: turned away, or answered.
  for (const runId of ["second", "third"]) {
    await client.submit({ runId, request: runId });
    await expect.poll(() => built.has(runId), { timeout: 25_000 }).toBe(true);
  }
  const sentMeanwhile = model.requests.length;
  first.release();

  expect(sentMeanwhile).toBe(1);
  const results = await Promise.all(["first", "second", "third"].map((runId) => client.wait(runId)));
  expect(results.map(({ outcome }) => outcome)).toEqual(["completed", "completed", "completed"]);
});
