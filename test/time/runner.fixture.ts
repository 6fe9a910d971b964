import { expect, onTestFinished } from "vitest";
import { defineAgent, openai } from "../../packages/host/src/public.ts";
import { checkTree } from "../../packages/state/src/index.ts";
import { createTestRunner, startScriptedModel } from "../../packages/testing/src/index.ts";
import { freshFolder } from "../support/fresh.ts";

/** A test runner with a scripted model and an agent that may wait. Its test fails if a run broke an invariant. */
export async function runnerWith({
  script = ["Done."],
  tools = [],
  model: options,
  agent,
  agents = [],
  config,
} = {}) {
  const model = await startScriptedModel(script);
  const main = {
    id: "main",
    model: "main",
    instructions: "Do as asked.",
    waits: true,
    tools: tools.map(({ name }) => name),
  };
  const runner = await createTestRunner({
    dir: freshFolder(),
    config: {
      ...config,
      models: { main: openai({ model: "scripted", baseURL: model.url, ...options }), ...config?.models },
      tools,
      agents: [agent, ...agents].map((own) => defineAgent({ ...main, ...own })),
    },
  });
  const { client } = runner;
  onTestFinished(async () => {
    const { runs } = await client.list();
    const histories = await Promise.all(runs.map(({ runId }) => client.events(runId)));
    await model.close();
    await runner.close();
    expect(checkTree(histories)).toEqual([]);
  });

  return {
    ...runner,
    model,
    /** Submits a run, and lets it go as far as it can. */
    async start(input) {
      const { runId } = await client.submit({ request: "Go.", ...input });
      await runner.skip({});
      return runId;
    },
    /** Undefined for a run that still waits once all is at rest. */
    async resultOf(runId) {
      await runner.skip({});
      return (await client.get(runId)).result;
    },
    all: async (runId, type) =>
      (await client.events(runId)).flatMap((event) => (event.type === type ? event.data : [])),
  };
}
