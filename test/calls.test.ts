import { expect, it } from "vitest";
import { defineTool, z } from "../packages/host/src/public.ts";
import { checkTree } from "../packages/state/src/index.ts";
import { call } from "../packages/testing/src/index.ts";
import { forkOf } from "./replay/forks.fixture.ts";
import { agentNamed, byAgent } from "./support/tasks.ts";
import { startWorld } from "./support/world.ts";

function team(settings) {
  const refund = defineTool({
    name: "refund",
    description: "Refunds an order.",
    input: z.object({ cents: z.coerce.number(), currency: z.string().default("EUR") }),
    run: () => "Refunded.",
    ...settings,
  });
  return startWorld({
    script: byAgent({
      main: [call("delegate", { agentId: "helper", goal: "Refund." }), "Done."],
      helper: [call("refund", { cents: "500" }), "Refunded."],
    }),
    tools: [refund],
    agent: { planning: { allowAgents: ["helper"] } },
    agents: [agentNamed("helper")],
  });
}

it("counts a child's approved call as its tool saw it: in the run, in forks and offline", async () => {
  const world = await team({ approval: true });
  const check = {
    kind: "calls",
    tool: "refund",
    arguments: { cents: 500, currency: "EUR" },
    count: 1,
    approved: true,
  };
  const runId = await world.submit({ contract: { acceptance: [{ id: "paid", check }] } });
  const child = await world.until(runId, "child.started");
  const { approvalId } = await world.until(child.runId, "approval.requested");
  await world.client.decide(approvalId, { decision: "approve" });
  const run = await world.finish(runId);

  expect(run).toMatchObject({ outcome: "completed", assurance: "checked", verdicts: { paid: "passed" } });
  const [{ artifact }] = run.validation.find(({ clauseId }) => clauseId === "paid").evidence;
  expect(JSON.parse(await world.download(artifact))).toMatchObject([{ runId: child.runId, tool: "refund" }]);

  const recorded = await forkOf(world, run, { at: 1 });
  expect(recorded).toMatchObject({ stopReason: "recorded_only", verdicts: { paid: "passed" } });
  const live = await forkOf(world, run, {
    at: run.events.findLast(({ type }) => type === "model.requested").seq,
    tools: "live",
  });
  expect(live).toMatchObject({ outcome: "completed", verdicts: { paid: "passed" } });

  const forged = (await world.client.events(child.runId)).map((event) =>
    event.type === "tool.started" ? { ...event, data: { ...event.data, parsed: { cents: 5 } } } : event,
  );
  expect(checkTree([run.events, forged])).toMatchObject([
    { message: "Clause paid passes, but the log has 0 such calls." },
  ]);
});

it("doesn't complete over a write of a child's that its verify refuted", async () => {
  const run = await (await team({ verify: () => false })).run();

  expect(run).toMatchObject({ outcome: "failed", verdicts: { "@effects": "failed" } });
  expect(run.unresolved[0].description).toContain("of refund in run");
});
