import { DEFAULT_MODEL, defineAgent, defineConfig, defineTool, openai, z } from "surety";
import { pay, refunds } from "./payments.mjs";

const refund = defineTool({
  name: "refund",
  description: "Refund an order. A large refund waits for a person's approval.",
  input: z.object({ orderId: z.string(), cents: z.int().positive() }),
  approval: ({ cents }) => cents > 5000,
  run: (args, { dir, idempotencyKey }) => pay(dir, { ...args, idempotencyKey }),
  // After a crash, the runtime asks this instead of paying again.
  reconcile(_, { dir, idempotencyKey }) {
    const found = refunds(dir).find((paid) => paid.idempotencyKey === idempotencyKey);
    return found ? { status: "done", output: found } : { status: "not_done" };
  },
});

const refunded = defineTool({
  name: "refunded",
  description: "Tell how many cents of an order have been refunded.",
  input: z.object({ orderId: z.string() }),
  effect: "read",
  run: ({ orderId }, { dir }) =>
    refunds(dir).reduce((sum, paid) => sum + (paid.orderId === orderId ? paid.cents : 0), 0),
});

export default defineConfig({
  agents: [
    defineAgent({
      id: "support",
      model: openai({ model: process.env.SURETY_MODEL || DEFAULT_MODEL }),
      instructions:
        "You are a shop's support agent. Refund what arrived damaged, unless it is refunded already.",
      tools: [refund, refunded],
    }),
  ],
});
