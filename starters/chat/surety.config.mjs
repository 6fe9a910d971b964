import { defineAgent, defineConfig, defineTool, z } from "surety";
import { model } from "./model.mjs";

// Stands in for your database.
const ORDERS = [{ id: "A-17", userId: "ada", item: "lamp", cents: 4200 }];

const listOrders = defineTool({
  name: "list_orders",
  description: "List the customer's orders.",
  input: z.object({}),
  effect: "read",
  // The user comes from the token that your backend made, so the model can't ask for another's orders.
  run: (_, { userId }) => ORDERS.filter((order) => order.userId === userId),
});

const cancelOrder = defineTool({
  name: "cancel_order",
  description: "Cancel an order. The customer is asked to confirm.",
  input: z.object({ orderId: z.string() }),
  approval: true,
  approver: "user",
  run({ orderId }, { userId }) {
    const order = ORDERS.find((order) => order.id === orderId && order.userId === userId);
    if (!order) throw new Error(`This customer has no order ${orderId}.`);
    // Cancel it in your shop here.
    return `Cancelled ${orderId}.`;
  },
});

export default defineConfig({
  agents: [
    defineAgent({
      id: "support",
      model,
      instructions: "You are a shop's support agent. Help with the customer's own orders, and be brief.",
      tools: [listOrders, cancelOrder],
    }),
  ],
});
