import { defineTool, z } from "../../packages/host/src/public.ts";

/** A write whose every run shows in `ledger`. `after` runs once the money has moved. */
export function refundTool({ after = () => "Refunded.", ...settings } = {}) {
  const ledger = [];
  const tool = defineTool({
    name: "refund",
    description: "Refund an order.",
    input: z.object({ orderId: z.string(), cents: z.int() }),
    run(args, context) {
      ledger.push({ ...args, key: context.idempotencyKey });
      return after(context, ledger);
    },
    ...settings,
  });
  return { tool, ledger };
}

/** For `after`: the answer is lost, which interrupts the call with no wait for a timeout. */
export function connectionBreaks() {
  throw Object.assign(new Error("The connection broke."), { code: "ECONNRESET" });
}
