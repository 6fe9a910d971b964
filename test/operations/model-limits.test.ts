import { expect, it, onTestFinished } from "vitest";
import { defineMiddleware, openai } from "../../packages/host/src/public.ts";
import { hold, say, startScriptedModel } from "../../packages/testing/src/index.ts";
import { startServices } from "./services.fixture.ts";

it("holds a model's limit across two planners", async () => {
  const first = hold(say("First."));
  const model = await startScriptedModel(({ user }) => (user === "first" ? first : "Second."));
  onTestFinished(model.close);
  // The hook runs before each try, so a third shows that the request has been turned away.
  const tries = { first: 0, second: 0 };
  const counting = defineMiddleware({
    name: "counting",
    beforeModel(_, { runId }) {
      tries[runId] += 1;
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
  await client.submit({ runId: "second", request: "second" });
  await expect.poll(() => tries.second >= 3 || model.requests.length > 1, { timeout: 50_000 }).toBe(true);
  const sentMeanwhile = model.requests.length;
  first.release();

  expect(sentMeanwhile).toBe(1);
  const results = await Promise.all([client.wait("first"), client.wait("second")]);
  expect(results.map(({ outcome }) => outcome)).toEqual(["completed", "completed"]);
});
