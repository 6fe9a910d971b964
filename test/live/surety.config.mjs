import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { defineAgent, defineConfig, defineMiddleware, defineTool, z } from "surety";
import { builtInConfig } from "../../dist/packages/host/src/load/built-in.js";
import { ledgerAt } from "./ledger.ts";
import { BUGS } from "./tasks.ts";

const folder = process.env.LIVE_FOLDER;
const ledger = ledgerAt(join(folder, "ledger.jsonl"));

const ORDERS = {
  "A-17": { product: "kettle", cents: 3450, status: "shipped", trackingNumber: "ZX4471" },
  "B-22": { product: "toaster", cents: 2900, status: "delivered", trackingNumber: "QP9038" },
};
const STOCK = { kettle: 37, toaster: 58, blender: 214 };
const orderId = z.string();

function lookUp(table, kind, key) {
  if (Object.hasOwn(table, key)) return table[key];
  throw new Error(`There is no ${kind} ${JSON.stringify(key)}.`);
}

const effect = (name, description, input, more) =>
  defineTool({
    name,
    description,
    input: z.object(input),
    run(args, { runId }) {
      ledger.add(runId, name, args);
      return "Done.";
    },
    ...more,
  });

const reading = (name, description, input, run) =>
  defineTool({ name, description, input: z.object(input), effect: "read", run });

const shop = [
  reading("find_order", "Get an order's product, price, status and tracking number.", { orderId }, (args) =>
    lookUp(ORDERS, "order", args.orderId),
  ),
  reading(
    "count_stock",
    "Count a product's units in stock.",
    { product: z.enum(Object.keys(STOCK)) },
    (args) => ({
      units: STOCK[args.product],
    }),
  ),
  effect("refund", "Refund an order.", { orderId, cents: z.int().positive() }, { approval: true }),
  effect("escalate", "Hand an order to a manager.", { orderId }),
];

/** For contracts alone. A model is shown neither these tools nor a check's arguments. */
const checks = [
  reading("answer_has", "Search the answer.", { word: z.string() }, ({ word }, { runId }) =>
    ledger.read(runId, "reply").at(-1).split(/\W+/).includes(word),
  ),
  reading("answer_is", "Compare the answer.", { json: z.unknown() }, ({ json }, { runId }) => {
    try {
      return isDeepStrictEqual(JSON.parse(/\{.*\}/s.exec(ledger.read(runId, "reply").at(-1))), json);
    } catch {
      return false;
    }
  }),
];

const examiner = defineMiddleware({
  name: "examiner",
  beforeModel: (prompt) => ({
    ...prompt,
    tools: prompt.tools.filter((tool) => !checks.some(({ name }) => name === tool.name)),
  }),
  afterModel: ({ text }, { runId }) => ledger.add(runId, "reply", text),
});

const clerk = {
  id: "clerk",
  model: "main",
  instructions: "You are a shop's clerk. Get facts from your tools, never guess them, and answer briefly.",
  tools: [...shop, ...checks].map(({ name }) => name),
  middleware: [examiner.name],
};
const output = {
  type: "object",
  properties: { product: { type: "string" }, cents: { type: "integer" } },
  required: ["product", "cents"],
  additionalProperties: false,
};

const builtIn = builtInConfig();

export default defineConfig({
  models: builtIn.models,
  tools: [...builtIn.tools, ...shop, ...checks],
  middleware: [examiner],
  agents: [...builtIn.agents, defineAgent(clerk), defineAgent({ ...clerk, id: "typed", output })],
  repositories: Object.fromEntries(BUGS.map(({ id }) => [id, join(folder, "repositories", id)])),
});
