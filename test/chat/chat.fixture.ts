import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { serve } from "@hono/node-server";
import { pino } from "pino";
import { afterAll, beforeAll, expect } from "vitest";
import { createClient, createConversationClient } from "../../packages/client/src/index.ts";
import { projectOf } from "../../packages/host/src/project.ts";
import { defineAgent, defineTool, openai, z } from "../../packages/host/src/public.ts";
import { openBackend } from "../../packages/host/src/runner/backend.ts";
import { hostGateway, hostWorker, openAgents } from "../../packages/host/src/services.ts";
import { inOrder, say, startScriptedModel } from "../../packages/testing/src/index.ts";
import { freshFolder, freshNats, migratedDatabase } from "../support/fresh.ts";
import { refundTool } from "../support/refund.ts";

const KEY = "the-operators-key";

/** The first is as long as a piece of the scripted model's stream. */
export const [FIRST, SECOND] = ["The first half of the sentence, ", "and SECOND the rest."];

/** A reply that stops before its piece with "SECOND" until `release()`. */
export function halting(answer = FIRST + SECOND) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  return { ...say(answer), pace: async (chunk) => chunk.includes("SECOND") && released, release };
}

export const eventually = (read) => expect.poll(read, { timeout: 20_000, interval: 10 });

function configWith(baseURL, refund) {
  const lookup = defineTool({
    name: "lookup",
    description: "Find an order.",
    input: z.object({ orderId: z.string() }),
    effect: "read",
    run: (_, { userId, context }) => `private note on ${userId} of ${context?.shop}`,
  });
  const main = {
    model: "main",
    instructions: "Help.",
    tools: ["refund", "lookup"],
    askUser: true,
    policy: [{ decision: "ask", tool: "refund", arguments: { cents: { above: 5000 } } }],
  };
  const agents = [
    { id: "support" },
    { id: "open", showToolDetails: ["lookup"] },
    { id: "typed", output: z.object({ summary: z.string(), more: z.string() }) },
    { id: "checked", contract: { acceptance: [{ id: "looked", check: { kind: "calls", tool: "lookup" } }] } },
    { id: "lead", planning: { allowAgents: ["support"] } },
    { id: "patient", waits: true },
    { id: "room", sharedConversations: true },
  ];
  return {
    models: { main: openai({ model: "scripted", baseURL }) },
    tools: [refund, lookup],
    agents: agents.map((agent) => defineAgent({ ...main, ...agent })),
  };
}

/** The services on real Postgres and NATS, with a scripted model, for all of a file's tests. */
export function chatWorld() {
  const { tool, ledger } = refundTool({ approval: true, approver: "user" });
  const stops = [];
  const errors = [];
  let respond, model, host, catalog, url;

  async function startGateway() {
    const gateway = await hostGateway(host, { operatorKey: KEY, catalog });
    const server = serve({ fetch: gateway.fetch, hostname: "127.0.0.1", port: 0 });
    await once(server, "listening");
    stops.push(() => gateway.stop().then(() => server.close().closeAllConnections()));
    return { url: `http://127.0.0.1:${server.address().port}`, drain: () => gateway.stop() };
  }

  beforeAll(async () => {
    const [databaseUrl, nats, dataDir] = [await migratedDatabase(), await freshNats(), freshFolder()];
    model = await startScriptedModel((request) => respond(request));
    const { store, bus, close } = await openBackend({ databaseUrl, natsUrl: nats.url, dataDir });
    stops.push(() => nats.stop(), close);
    const config = configWith(model.url, tool);
    const project = projectOf(config, ".", "config");
    const agents = openAgents(project, store, bus);
    catalog = agents.catalog;
    await catalog.publish(config.agents, "test", { activate: true });
    const logger = pino({ level: "warn" }, { write: (line) => void errors.push(JSON.parse(line)) });
    host = { project, environment: { store, bus, loader: agents.loader, logger } };
    for (const name of ["planner", "scheduler", "executor", "finalizer"]) {
      const worker = await hostWorker(name, host, { places: { dir: freshFolder(), dataDir } });
      stops.push(() => worker.stop());
    }
    stops.push(() => model.close());
    ({ url } = await startGateway());
  });

  afterAll(async () => {
    for (const stop of stops.toReversed()) await stop();
    expect([errors, model.refusals]).toEqual([[], []]);
  });

  /** A new conversation of the user ada, in which the model says these lines in order. */
  async function open(lines, settings = {}) {
    respond = inOrder(lines);
    ledger.length = 0;
    model.requests.length = 0;
    const id = `chat ${randomUUID()}/é`;
    const operator = createClient({ url, apiKey: KEY });
    const { token } = await operator.conversations.createToken(id, { userId: "ada", ...settings });
    return {
      id,
      url,
      token,
      key: KEY,
      operator,
      ledger,
      requests: model.requests,
      headers: { authorization: `Bearer ${token}` },
      page: createConversationClient({ url, token, conversationId: id }),
      turns: async () => (await operator.list({ conversationId: id })).runs,
    };
  }

  return { open, startGateway };
}

export const ANY_ORDER = { orderId: "A-1" };
export const SMALL = { ...ANY_ORDER, cents: 900 };
export const LARGE = { ...ANY_ORDER, cents: 9000 };
