import { expect, it } from "vitest";
import { call, hold, say, together } from "../packages/testing/src/index.ts";
import { BUGGY, FIX, LOOK, TESTS_PASS } from "./support/bug.ts";
import { connectionBreaks, refundTool } from "./support/refund.ts";
import { agentNamed, byAgent } from "./support/tasks.ts";
import { startWorld } from "./support/world.ts";

const delegate = (agentId, goal = "Help.") => call("delegate", { agentId, goal });
const allowing = (...allowAgents) => ({ planning: { allowAgents } });
const report = ({ results }) => results.join(" ");

function team(scripts, { agent = allowing("helper"), helper, ...more } = {}) {
  return startWorld({ script: byAgent(scripts), agent, agents: [agentNamed("helper", helper)], ...more });
}

it("uses agents as tools in parallel, each a run with a slice of the budget, and rolls their usage up", async () => {
  const scripts = {
    main: [together(delegate("helper", "one"), delegate("helper", "two")), report],
    helper: [({ user }) => user.toUpperCase()],
  };
  const world = await team(scripts, { helper: { name: "Helper", description: "Shouts." } });
  const run = await world.run({ budget: { maxModelCalls: 10 } });

  expect(world.model.requests[0].system).toContain("helper (Helper): Shouts.");
  expect(run).toMatchObject({ outcome: "completed", text: "ONE TWO", usage: { modelCalls: 4 } });
  const slices = run.of("child.started").map(({ budget }) => budget.maxModelCalls);
  expect(slices[0] + slices[1]).toBeLessThan(9);
});

it("hands off, and still holds the answer to the contract", async () => {
  const scripts = {
    main: [call("handoff", { agentId: "helper", goal: "Fix it." })],
    helper: [LOOK, FIX, "The helper fixed it."],
  };
  const world = await team(scripts, { folder: BUGGY });
  const run = await world.run({ contract: { acceptance: [TESTS_PASS] } });

  expect(run).toMatchObject({ outcome: "completed", text: "The helper fixed it.", usage: { modelCalls: 4 } });
});

it("tells the parent which sentence of a delegate's contract is too long", async () => {
  const helper = { contract: { nonGoals: ["x".repeat(10_000)] } };
  const world = await team({ main: [delegate("helper"), report] }, { helper });

  expect((await world.run()).text).toContain('shorten the sentence "non-goal-1" by 25 characters');
});

it("judges a child's writes by the root's guards", async () => {
  const scripts = {
    main: [delegate("helper"), "Done."],
    helper: [call("shell", { command: "echo true > test/sum.test.sh" }), "Done."],
  };
  const world = await team(scripts, { folder: BUGGY });
  const run = await world.run({ contract: { acceptance: [TESTS_PASS], protect: ["test/**"] } });

  expect(run).toMatchObject({ outcome: "failed", verdicts: { "@protect:caller": "failed" } });
});

it("passes the deadline and a cancellation down, and ends after its child", async () => {
  const busy = hold(say("Too late."));
  const world = await team({ main: [delegate("helper")], helper: [busy] });
  const deadline = Date.now() + 3_600_000;
  const runId = await world.submit({ deadline });
  await busy.reached;
  await world.client.cancel(runId);

  const [{ runId: childId }] = (await world.finish(runId)).of("child.started");
  const child = await world.finish(childId);
  expect(child.outcome).toBe("cancelled");
  expect(child.of("run.accepted")).toMatchObject([{ deadline }]);
});

it("rolls a child's unknown effect up, and gates that tool in the whole tree", async () => {
  const { tool, ledger } = refundTool({ after: connectionBreaks });
  const refund = call("refund", { orderId: "A", cents: 1 });
  const world = await team(
    { main: [delegate("helper"), refund, "Done."], helper: [refund, "Tried."] },
    { tools: [tool] },
  );
  const runId = await world.submit();
  await world.client.decide((await world.until(runId, "approval.requested")).approvalId, {
    decision: "deny",
  });

  const run = await world.finish(runId);
  expect(run).toMatchObject({
    outcome: "partial",
    unresolved: [{ kind: "unknown_effect", runId: run.of("child.started")[0].runId }],
  });
  expect(ledger).toHaveLength(1);
});

it("offers no delegation beyond the depth, and none to an agent that isn't allowed", async () => {
  const scripts = {
    main: [delegate("main"), delegate("helper"), "Done."],
    helper: [({ tools }) => `${tools.includes("delegate")}`],
  };
  const agent = { planning: { allowAgents: ["helper"], maxDepth: 1 } };
  const world = await team(scripts, { agent, helper: allowing("helper") });
  await world.run();

  expect(world.model.requests[1].last).toContain('You may not give work to "main"');
  expect(world.model.requests.at(-1).last).toBe("false");
});

it("names a delegate that has gone missing, before it asks a model", async () => {
  const world = await team({}, { helper: { version: "1" } });
  await world.client.agents.retire({ id: "helper", version: "1" });

  expect(await world.run()).toMatchObject({
    stopReason: "setup_failed",
    unresolved: [{ description: expect.stringContaining('"helper"') }],
  });
  expect(world.model.requests).toEqual([]);
});
