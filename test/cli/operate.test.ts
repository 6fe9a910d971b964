import { expect, it } from "vitest";
import { asking, awaitingApproval, leftUnknown } from "../gateway/events.fixture.ts";
import { gatewayWithRun, OPERATOR_KEY } from "../gateway/gateway.fixture.ts";
import { freshFolder } from "../support/fresh.ts";
import { surety } from "../support/stack.ts";

it("denies a call, answers a question, resolves an effect and cancels the run", async () => {
  const { url, client, append } = await gatewayWithRun();
  const { seq } = await append("r1", [
    ...awaitingApproval("r1", "c1"),
    ...asking("c2", "Which order?"),
    ...leftUnknown("c3"),
  ]);
  const place = { cwd: freshFolder(), env: { SURETY_URL: url, SURETY_API_KEY: OPERATOR_KEY } };

  for (const args of [
    ["deny", "r1.c1", "--reason", "Too much."],
    ["message", "r1", "Order 7."],
    ["resolve", "r1", "c3", "not-done", "--note", "The ledger is empty."],
    ["cancel", "r1", "--reason", "No need."],
  ])
    expect(await surety(args, place)).toMatchObject({ code: 0, stderr: "" });

  expect((await client.events("r1")).slice(seq).map(({ data }) => data)).toMatchObject([
    { callId: "c1", decision: "deny", reason: "Too much." },
    { callId: "c2", message: [{ text: "Order 7." }] },
    { callId: "c2", observation: "Order 7." },
    { callId: "c3", outcome: "not_done", observation: expect.stringContaining("The ledger is empty.") },
    { reason: "cancelled", detail: expect.stringContaining("No need.") },
  ]);
});
