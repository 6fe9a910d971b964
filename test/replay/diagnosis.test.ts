import { expect, it } from "vitest";
import { costsOf, diagnose, diffRuns, treeOf } from "../../packages/audit/src/index.ts";
import { defineTool, toolOutput, z } from "../../packages/host/src/public.ts";
import { addUsage, NO_USAGE } from "../../packages/state/src/index.ts";
import { call, fail, hold, say, together } from "../../packages/testing/src/index.ts";
import { BUGGY, LOOK, TESTS_PASS } from "../support/bug.ts";
import { agentNamed, byAgent } from "../support/tasks.ts";
import { startWorld } from "../support/world.ts";

const tool = (name, run, effect = "read") =>
  defineTool({ name, description: "", input: z.looseObject({}), effect, run });
const delegate = (agentId) => call("delegate", { agentId, goal: "Help." });

it("names the layer at fault, and follows a fault into a task or a child", async () => {
  const tools = [
    tool("broken", () => Promise.reject(new Error("503 from the shop"))),
    tool("unsure", () => toolOutput({ text: "No reply.", status: "unknown" }), "write"),
  ];
  const inTask = (task) => ({ plan: { tasks: [{ id: "t", ...task }] } });
  const cases = {
    claims: [
      ["Done."],
      { contract: { acceptance: [TESTS_PASS] } },
      "max_repairs",
      "model",
      "failed its checks: tests (4 times)",
    ],
    garbles: [[call("read_file", "{path")], {}, "no_progress", "protocol", "read_file was not valid"],
    retries: [
      [({ step }) => call("broken", { step })],
      { budget: { maxModelCalls: 4 } },
      "max_model_calls",
      "tool",
      "503 from the shop",
    ],
    doubts: [[call("unsure", {}), "Done."], {}, "unknown_effect", "tool", "could not tell"],
    locked: [[fail(401)], {}, "model_error", "environment", "(auth)"],
    proves: [
      ["Done."],
      { contract: { acceptance: [{ id: "c", check: { kind: "command", run: "true" }, failsFirst: true }] } },
      "check_passed_first",
      "state",
      "passes already",
    ],
    works: [
      [],
      inTask({ kind: "tool", tool: "broken", arguments: {} }),
      "task_failed",
      "tool",
      "In task t: A call of broken",
    ],
    leads: [
      [],
      inTask({ kind: "agent", agentId: "locked", goal: "Go." }),
      "task_failed",
      "environment",
      "(auth)",
    ],
  };
  const world = await startWorld({
    script: byAgent(Object.fromEntries(Object.entries(cases).map(([id, [script]]) => [id, script]))),
    tools,
    agents: Object.keys(cases).map((id) =>
      agentNamed(id, id === "leads" ? { planning: { allowAgents: ["locked"] } } : {}),
    ),
    folder: BUGGY,
  });

  for (const [agentId, [, input, reason, layer, summary]] of Object.entries(cases)) {
    const [history, ...children] = await treeOf(
      world.client,
      (await world.run(Object.assign({ agentId }, input))).runId,
    );
    const { runId } = (children[0] ?? history)[0];
    expect(diagnose(history, children), agentId).toMatchObject({
      stop: { reason },
      fault: { layer, runId, summary: expect.stringContaining(summary) },
    });
  }
});

it("blames nobody for a cancellation, and a deadline on what the run waited for", async () => {
  const held = hold(say("Late."));
  const world = await startWorld({ script: [held] });
  const runId = await world.submit();
  await held.reached;
  await world.client.cancel(runId);
  const { events } = await world.finish(runId);
  expect(diagnose(events)).toMatchObject({ stop: { reason: "cancelled" }, fault: undefined });

  const stop = events.find(({ type }) => type === "run.stopping");
  const late = [
    ...events.slice(0, stop.seq - 1),
    { ...stop, at: stop.at + 600_000, data: { reason: "deadline", detail: "" } },
  ];
  expect(diagnose(late).fault).toMatchObject({
    layer: "model",
    summary: expect.stringContaining("waiting for the model"),
  });
});

it("splits the cost by task, request, call and child, and loses none of it", async () => {
  const world = await startWorld({
    script: byAgent({ main: [LOOK, delegate("helper"), "Done."], helper: [LOOK, "Helped."] }),
    model: { prices: { input: 1, output: 2 } },
    agent: { planning: { allowAgents: ["helper"] } },
    agents: [agentNamed("helper")],
    folder: BUGGY,
  });
  const tasks = ["a", "b"].map((id) => ({ id, kind: "agent", goal: "Go." }));
  const { events, usage } = await world.run({ plan: { tasks } });

  const costs = costsOf(events);
  const sum = (rows) => rows.reduce((total, row) => addUsage(total, row.usage), NO_USAGE);
  expect(sum(costs.tasks)).toEqual({ ...usage, costUsd: expect.closeTo(usage.costUsd, 9) });
  expect(sum([...costs.requests, ...costs.children]).costUsd).toBeCloseTo(usage.costUsd, 9);
  expect(costs.tasks.map((task) => task.usage.modelCalls)).toEqual([5, 5]);
  expect(costs.calls.filter(({ taskId }) => taskId === "a")).toMatchObject([
    { tool: "read_file", timesSent: 2 },
    { tool: "delegate", timesSent: 1 },
  ]);
});

it("finds two runs the same whichever call ends first, and else the first result that differs", async () => {
  let [slow, price] = ["a", 5];
  const quote = tool("quote", async ({ of }, { runId }) => {
    if (of === slow)
      await world.until(runId, "tool.finished", ({ observation }) => /^free|costs/.test(observation));
    return of === "b" ? `${"-".repeat(500)} costs ${price}` : "free";
  });
  const [a, b] = ["a", "b"].map((of) => call("quote", { of }));
  const world = await startWorld({ script: [together(a, b), "Done."], tools: [quote] });
  const run = async () => ({ history: (await world.run()).events, read: world.client.artifacts.download });

  const first = await run();
  slow = "b";
  expect((await diffRuns(first, await run())).first).toBeUndefined();
  price = 6;
  expect((await diffRuns(first, await run())).first.sides).toMatchObject([
    { what: "result", text: expect.stringMatching(/^…-+ costs 5$/) },
    { what: "result", text: expect.stringMatching(/^…-+ costs 6$/) },
  ]);
});
