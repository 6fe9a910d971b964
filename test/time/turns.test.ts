import { expect, it } from "vitest";
import { defineTool, waitForSignal, z } from "../../packages/host/src/public.ts";
import { call, inOrder } from "../../packages/testing/src/index.ts";
import { runnerWith } from "./runner.fixture.ts";

const TALK = { conversationId: "talk" };
const [PAY, PAY_SLOWLY] = [call("pay", { slowly: false }), call("pay", { slowly: true })];

async function payingWith(lines) {
  const ledger = [];
  const pay = defineTool({
    name: "pay",
    description: "Pay.",
    input: z.object({ slowly: z.boolean() }),
    run({ slowly }) {
      ledger.push(slowly);
      return slowly ? waitForSignal({ name: "paid" }) : "Receipt 7";
    },
  });
  return { ...(await runnerWith({ script: inOrder(lines), tools: [pay] })), ledger };
}

it("asks before a turn repeats outside work that a sleeping turn waits for, until that ends", async () => {
  const lines = [PAY_SLOWLY, PAY, "Paid again.", PAY, "Not paid.", "Paid.", PAY, "Paid anew."];
  const { client, start, resultOf, ledger } = await payingWith(lines);
  const first = await start(TALK);
  // One approved repeat says nothing of the next.
  for (const decision of ["approve", "deny"]) {
    const runId = await start(TALK);
    const approvals = await client.approvals(runId);
    expect(approvals).toMatchObject([{ reason: expect.stringContaining("pay is still under way") }]);
    await client.decide(approvals[0].id, { decision });
    await resultOf(runId);
  }
  expect(ledger).toHaveLength(2);

  await client.signal(first, { id: "1", name: "paid" });
  expect(await resultOf(first)).toMatchObject({ outcome: "completed" });
  expect(await resultOf(await start(TALK))).toMatchObject({ outcome: "completed" });
  expect(ledger).toHaveLength(3);
});

it("tells a model that wakes of the writes made meanwhile, also in turns too old to be told", async () => {
  const { start, skip, model } = await payingWith([call("sleep", { seconds: 86_400 }), PAY, "Fine."]);
  await start(TALK);
  await start({ ...TALK, request: "Pay now." });
  for (let turn = 0; turn < 20; turn++) await start(TALK);
  await skip({ days: 1 });

  const { last } = model.requests.at(-1);
  expect(last).toMatch(/^While you waited.*pay \{"slowly":false\} got: Receipt 7/s);
  expect(last).not.toContain("Pay now.");
});
