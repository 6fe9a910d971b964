import { defineAgent, defineConfig, defineTool, openai, z } from "surety";
import { shell } from "surety/tools";

/** Asks the outside world, which is test/chaos/ledger.ts. */
async function ask(action, args, { runId, callId, idempotencyKey, signal }) {
  const body = JSON.stringify({ ...args, action, runId, callId, key: idempotencyKey, pid: process.pid });
  return (await fetch(process.env.CHAOS_LEDGER_URL, { method: "POST", body, signal })).json();
}

const tool = (name, traits) =>
  defineTool({
    name,
    description: `Does a ${name}.`,
    input: z.object({ ms: z.int().optional() }),
    timeoutMs: 6_000,
    run: (args, context) => ask(name, args, context),
    ...traits,
  });

const tools = [
  tool("lookup", { effect: "read", timeoutMs: 60_000 }),
  tool("probe", { effect: "read" }),
  tool("upsert", { effect: "idempotent" }),
  tool("charge", { reconcile: (_, context) => ask("reconcile", {}, context) }),
  tool("send"),
  tool("refund", { approval: true }),
  tool("broken", { effect: "read", run: () => Promise.reject(new Error("It is broken.")) }),
];

const agent = (id, more) =>
  defineAgent({
    id,
    model: "main",
    instructions: "Do as asked.",
    tools: tools.map(({ name }) => name),
    ...more,
  });

export default defineConfig({
  models: { main: openai({ model: "scripted", baseURL: process.env.CHAOS_MODEL_URL }) },
  tools: [...tools, shell()],
  repositories: { app: { url: process.env.CHAOS_REPOSITORY, setup: "touch installed" } },
  webhooks: { allowHosts: [process.env.CHAOS_RECEIVER_HOST] },
  agents: [
    agent("clerk"),
    agent("lead", { planning: { allowAgents: ["clerk"] } }),
    agent("coder", { tools: ["shell"] }),
  ],
});
