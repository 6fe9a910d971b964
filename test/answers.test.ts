import { expect, it, onTestFinished } from "vitest";
import { createAgent, createRunner, InMemoryAgentLoader, openai, z } from "../packages/host/src/public.ts";
import { startScriptedModel } from "../packages/testing/src/index.ts";
import { freshFolder } from "./support/fresh.ts";
import { agentNamed } from "./support/tasks.ts";
import { startWorld } from "./support/world.ts";

const Range = z
  .object({ low: z.number(), high: z.number(), unit: z.string().default("kg") })
  .refine(({ low, high }) => low <= high, "low must not be above high");
const SCRIPT = ['{"low":5,"high":1}', '{"low":1,"high":5}'];
const REPAIRED = [{ type: "text", text: '{"low":1,"high":5,"unit":"kg"}' }];

it("holds a published agent's answer to its zod schema, as output or as a clause", async () => {
  const acceptance = [{ id: "range", check: { kind: "schema", schema: Range } }];
  const agents = [agentNamed("other", { contract: { acceptance } })];
  const world = await startWorld({ script: SCRIPT, agent: { output: Range }, agents });

  for (const agentId of ["main", "other"]) {
    const run = await world.run({ agentId });
    expect(run).toMatchObject({ outcome: "completed", finalOutput: REPAIRED });
    expect(run.of("validation.failed")[0].feedback).toContain("low must not be above high");
  }
});

it("does so for an agent from a loader", async () => {
  const server = await startScriptedModel(SCRIPT);
  onTestFinished(() => server.close());
  const model = openai({ model: "scripted", baseURL: server.url });
  const agent = createAgent({ id: "ranges", version: "1", instructions: "Answer.", model, output: Range });
  const runner = await createRunner({
    dir: freshFolder(),
    config: { loader: new InMemoryAgentLoader([agent]) },
  });
  onTestFinished(() => runner.close());

  const { runId } = await runner.client.submit({ agentId: "ranges", request: "Go." });
  expect((await runner.client.wait(runId)).finalOutput).toEqual(REPAIRED);
});
