import { afterAll, beforeAll, expect } from "vitest";
import { call, fail, hold, say, startScriptedModel } from "../../packages/testing/src/index.ts";
import { byStep } from "../../packages/testing/src/model/script.ts";
import { BUGGY, FIX, LOOK } from "../support/bug.ts";
import { startDev } from "../support/stack.ts";
import { repository } from "../support/world.ts";

/** The scripted model plays the part that the request names, and otherwise greets. */
const SCRIPTS = {
  Fix: [LOOK, FIX, "Fixed."],
  Pay: [call("pay", {}), "Paid."],
  Ask: [call("ask_user", { question: "Which order?" }), ({ results }) => say(`Found ${results[0]}`)],
  Delegate: [call("delegate", { agentId: "support", goal: "Ask." }), call("ask_user", { question: "Sure?" })],
  Hang: [hold("Never.")],
  Fail: [fail(400)],
};

const configFor = (baseURL) => `
import { defineAgent, defineConfig, defineTool, openai, z } from "surety";
import { files, shell } from "surety/tools";
const pay = defineTool({ name: "pay", description: "Pay.", input: z.object({}), approval: true, run: () => "Paid." });
const model = openai({ model: "scripted", baseURL: "${baseURL}" });
const agent = { model, instructions: "Do as asked." };
export default defineConfig({
  agents: [
    defineAgent({ ...agent, id: "support", description: "Helps customers.", askUser: true, tools: [pay] }),
    defineAgent({ ...agent, id: "lead", askUser: true, planning: { allowAgents: ["support"] } }),
    defineAgent({ ...agent, id: "coder", protectTests: true, tools: [...files(), shell()] }),
  ],
});`;

export let dev, model;

export function useStack() {
  beforeAll(async () => {
    model = await startScriptedModel((request) => {
      const [, lines] = Object.entries(SCRIPTS).find(([name]) => request.user.includes(name)) ?? [];
      return lines ? byStep(lines)(request) : say("Hello.");
    });
    dev = await startDev({ config: configFor(model.url), dir: repository(BUGGY) });
  });
  afterAll(() => Promise.all([dev?.stop(), model?.close()]));
}

export const eventually = (look) => expect.poll(look, { timeout: 30_000, interval: 25 });
export const runsOf = async (q) => (await dev.client.list({ q })).runs;

export const withKey = (key) => (url, init) => {
  const headers = new Headers(init?.headers);
  headers.set("authorization", `Bearer ${key}`);
  return fetch(url, { ...init, headers });
};

export async function keyOfAnotherWorkspace() {
  await dev.client.workspaces.create("other");
  return (await dev.client.keys.create({ name: "other", workspaceId: "other", scopes: ["read", "submit"] }))
    .key;
}
