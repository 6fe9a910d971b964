import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { builtInConfig } from "../../packages/host/src/load/built-in.ts";
import { createRunner, DEFAULT_MODEL } from "../../packages/host/src/public.ts";
import { startScriptedModel } from "../../packages/testing/src/index.ts";
import { BUGGY, FIX, LOOK } from "../support/bug.ts";
import { formatOneDatabase, freshFolder, freshNats, writeFolder } from "../support/fresh.ts";
import { firstRelease } from "./release.ts";

it("lets the first release finish a run of today's built-in agent, with the config that the manual gives", async () => {
  const old = await import(join(firstRelease(), "dist/packages/host/src/public.js"));
  const { files, shell } = await import(join(firstRelease(), "dist/packages/tools/src/index.js"));
  const [model, nats] = await Promise.all([
    startScriptedModel([FIX, "Fixed.", LOOK, "It adds."]),
    freshNats(),
  ]);
  onTestFinished(() => Promise.all([model.close(), nats.stop()]));
  vi.stubEnv("OPENAI_BASE_URL", model.url);
  vi.stubEnv("SURETY_MODEL", undefined);
  vi.stubEnv("SURETY_MODEL_API", "responses");
  const places = {
    databaseUrl: await formatOneDatabase(),
    natsUrl: nats.url,
    dir: writeFolder(freshFolder(), BUGGY),
    dataDir: freshFolder(),
  };
  async function decide({ client }, decision) {
    await expect.poll(() => client.approvals(), { timeout: 60_000 }).toHaveLength(1);
    const [{ id }] = await client.approvals();
    if (decision) await client.decide(id, { decision, reason: "Read it once more." });
  }

  const today = await createRunner({ ...places, config: builtInConfig() });
  const acceptance = [{ id: "review", check: { kind: "human", question: "Is it right?" } }];
  const { runId } = await today.client.submit({
    agentId: "coder",
    request: "Fix it.",
    contract: { acceptance },
  });
  await decide(today, undefined).finally(() => today.close());

  const models = { main: old.openai({ model: DEFAULT_MODEL, api: "responses" }) };
  const runner = await old.createRunner({ ...places, config: { models, tools: [...files(), shell()] } });
  onTestFinished(() => runner.close());
  await decide(runner, "deny");
  await decide(runner, "approve");

  expect(await runner.client.wait(runId)).toMatchObject({
    outcome: "completed",
    finalOutput: [{ text: "It adds." }],
  });
});
