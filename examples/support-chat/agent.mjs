import { defineAgent, defineTool, z } from "surety";
import { pay, refunds } from "../refund/payments.mjs";

const refund = defineTool({
  name: "refund",
  description: "Refund an order, once the customer has confirmed the amount.",
  input: z.object({ orderId: z.string(), cents: z.int().positive() }),
  approval: true,
  approver: "user",
  run: (args, { dir, userId, idempotencyKey }) => pay(dir, { ...args, userId, idempotencyKey }),
  // After a crash, the runtime asks this instead of paying again.
  reconcile(_, { dir, idempotencyKey }) {
    const found = refunds(dir).find((paid) => paid.idempotencyKey === idempotencyKey);
    return found ? { status: "done", output: found } : { status: "not_done" };
  },
});

export const supportAgent = (model) =>
  defineAgent({
    id: "support",
    model,
    instructions: `You are a shop's support agent. The customer's order A-1017 is a lamp for $129.00.
Refund what arrived damaged, once. After a refund, sleep for three days, then ask if the money has arrived.`,
    tools: [refund],
    waits: true,
    // A customer may confirm a small refund. A larger one waits for an operator.
    policy: [{ decision: "ask", tool: "refund", arguments: { cents: { above: 20_000 } } }],
  });
