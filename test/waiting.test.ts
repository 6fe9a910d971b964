import { expect, it, onTestFinished } from "vitest";
import { defineMiddleware, openai } from "../packages/host/src/public.ts";
import { hold, say, startScriptedModel } from "../packages/testing/src/index.ts";
import { startWorld } from "./support/world.ts";

/** The first request is held, and the others get "Done.". `counts` has how often the user's code was called. */
async function behindOne(limits) {
  const first = hold(say("Done."));
  const server = await startScriptedModel(() => (server.requests.length > 1 ? "Done." : first));
  onTestFinished(server.close);
  const counts = { retriever: 0, hook: 0, tries: 0 };
  const main = {
    ...openai({ model: "scripted", baseURL: server.url, limits }),
    // Each try at a request reckons what it may cost.
    get prices() {
      counts.tries += 1;
      return { input: 1, output: 1 };
    },
  };
  const docs = () => {
    counts.retriever += 1;
    return [];
  };
  const counting = defineMiddleware({ name: "counting", beforeModel: () => void (counts.hook += 1) });
  const world = await startWorld({
    agent: { tools: [], retriever: "docs", middleware: ["counting"] },
    config: { models: { main }, retrievers: { docs }, middleware: [counting] },
  });
  async function severalTries() {
    await expect.poll(() => counts.hook, { timeout: 20_000 }).toBeGreaterThan(1);
    const before = counts.tries;
    await expect.poll(() => counts.tries - before, { timeout: 20_000 }).toBeGreaterThan(4);
  }
  return { world, server, first, counts, severalTries };
}

it("builds a request once, however long it waits for the model's limit", async () => {
  const { world, first, counts } = await behindOne({ concurrency: 1 });
  const held = await world.submit();
  await first.reached;
  const waiting = await world.submit({ budget: { maxTokens: 50_000 } });
  await world.until(waiting, "permit.requested");
  expect(await world.client.get(waiting)).toMatchObject({ status: "waiting", waiting: [{ for: "model" }] });
  first.release();
  const runs = await Promise.all([world.finish(held), world.finish(waiting)]);

  expect(runs.map(({ outcome }) => outcome)).toEqual(["completed", "completed"]);
  expect(counts).toMatchObject({ retriever: 2, hook: 2 });
});

it("builds a request once, while another task holds the budget and then moves on", async () => {
  const { world, first, counts, severalTries } = await behindOne();
  const tasks = ["a", "b"].map((id) => ({ id, kind: "agent", goal: `Do ${id}.` }));
  const runId = await world.submit({ plan: { tasks }, budget: { maxTokens: 4_000 } });
  await severalTries();
  first.release();

  expect((await world.finish(runId)).outcome).toBe("completed");
  expect(counts).toMatchObject({ retriever: 2, hook: 2 });
});

it("builds a waiting request again when a message arrives for it", async () => {
  const { world, server, first } = await behindOne({ concurrency: 1 });
  const held = await world.submit();
  await first.reached;
  const waiting = await world.submit({ budget: { maxTokens: 50_000 } });
  await world.until(waiting, "permit.requested");
  await world.client.message(waiting, "In French, please.");
  first.release();
  await Promise.all([world.finish(held), world.finish(waiting)]);

  expect(server.requests.slice(1).map(({ last }) => last)).toEqual([
    expect.stringContaining("In French, please."),
  ]);
});
