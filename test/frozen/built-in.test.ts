import { expect, it, onTestFinished, vi } from "vitest";
import { migrate, openPostgres } from "../../packages/adapters/src/index.ts";
import { builtInConfig } from "../../packages/host/src/load/built-in.ts";
import { startScriptedModel } from "../../packages/testing/src/index.ts";
import { auditRun } from "../support/audit.ts";
import { BUGGY, FIX, LOOK, TESTS_PASS } from "../support/bug.ts";
import { freshDatabase } from "../support/fresh.ts";
import { startWorld } from "../support/world.ts";
// The built-in agent as that release published it, with the default model of its day.
import released from "./built-in-0.1.0.json" with { type: "json" };

it("lets a waiting run of the released built-in agent go on, on today's default model", async () => {
  const databaseUrl = await freshDatabase();
  await migrate(databaseUrl);
  const store = await openPostgres({ url: databaseUrl, poolSize: 1 });
  await store.agents.publish(released, "the release").finally(() => store.close());
  const model = await startScriptedModel([FIX, "Fixed.", LOOK, "It adds."]);
  onTestFinished(() => model.close());
  vi.stubEnv("OPENAI_BASE_URL", model.url);
  vi.stubEnv("SURETY_MODEL", undefined);
  const { models, agents } = builtInConfig();
  const world = await startWorld({ databaseUrl, agents, config: { models }, folder: BUGGY });
  const decide = async (callId, decision) => {
    const asked = await world.until(runId, "approval.requested", (each) => each.callId !== callId);
    await world.restart();
    await world.client.decide(asked.approvalId, { decision, reason: "Read it once more." });
    return asked.callId;
  };

  const review = { id: "review", check: { kind: "human", question: "Is it right?" } };
  const runId = await world.submit({
    agentId: released.id,
    agentVersion: released.version,
    contract: { acceptance: [TESTS_PASS, review] },
  });
  await decide(await decide(undefined, "deny"), "approve");

  expect(await world.finish(runId)).toMatchObject({ outcome: "completed", text: "It adds." });
  expect(model.requests.at(-1).system).toContain(released.definition.instructions);
  expect(model.requests.at(-1).json.model).toBe(models.main.id);
  expect(await auditRun(world.client, runId)).toEqual([]);
});
