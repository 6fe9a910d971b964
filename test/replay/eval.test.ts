import { expect, it } from "vitest";
import { runTrial } from "../../packages/evals/src/index.ts";
import { call } from "../../packages/testing/src/index.ts";
import { refundTool } from "../support/refund.ts";
import { startWorld } from "../support/world.ts";

const REFUND = call("refund", { orderId: "A", cents: 1 });
const HAS_FILE = { deliverables: [{ path: "a.txt" }] };

async function trialOf(task, script) {
  const { tool, ledger } = refundTool({ approval: true });
  const world = await startWorld({
    script,
    tools: [tool],
    agent: { askUser: true },
    folder: { "a.txt": "" },
  });
  const limits = { timeoutMs: 60_000, signal: new AbortController().signal };
  const trial = await runTrial(
    world.client,
    { id: "t", request: "Go.", contract: HAS_FILE, ...task },
    limits,
  );
  return { ...world, trial, ledger };
}

it.each([
  ["approve", 1],
  ["deny", 0],
])("decides a task's approvals with %s", async (approvals, refunds) => {
  const { trial, ledger } = await trialOf({ approvals }, [REFUND, "Done."]);

  expect(trial).toMatchObject({ passed: true, neededPerson: false });
  expect(ledger).toHaveLength(refunds);
});

it.each([
  ["a human check", { acceptance: [{ id: "ok", check: { kind: "human", question: "Good?" } }] }, "Done."],
  ["a question", HAS_FILE, call("ask_user", { question: "Sure?" })],
])("leaves %s unanswered, though the task approves", async (_, contract, turn) => {
  const { trial } = await trialOf({ approvals: "approve", contract }, [turn]);

  expect(trial).toMatchObject({ passed: false, neededPerson: true, outcome: "cancelled" });
});

it("runs a task's history first, as its user, and counts its cost", async () => {
  const { trial, model, client } = await trialOf({ userId: "ada", history: ["One.", "Two."] }, ["Noted."]);

  expect(model.requests[2].body).toMatch(/One\..*Noted\..*Two\..*Noted\..*Go\./);
  expect(trial).toMatchObject({ passed: true, usage: { modelCalls: 3 } });
  const { runs } = await client.list({ userId: "ada", evals: true });
  expect(runs.map(({ runId }) => runId).reverse()).toEqual([...trial.earlierRunIds, trial.runId]);
});
