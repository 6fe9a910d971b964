import { join } from "node:path";
import { afterAll, beforeAll, expect } from "vitest";
import { checkTree } from "../../packages/state/src/index.ts";
import { call, hold, say, stall, startScriptedModel } from "../../packages/testing/src/index.ts";
import { byStep } from "../../packages/testing/src/model/script.ts";
import { BUGGY, FIX, LOOK } from "../support/bug.ts";
import { launchBrowser, openConsole } from "../support/console.ts";
import { freshFolder, writeFolder } from "../support/fresh.ts";
import { startDev } from "../support/stack.ts";

export const MARKUP = `<img src=x onerror=alert(1)><script>alert(2)</script>`;
export const musing = hold(stall(say("Let me think")));
export const echo = (id, ...dependsOn) => ({
  id,
  kind: "tool",
  tool: "echo",
  arguments: { text: id },
  dependsOn,
});

const REPORT = `## Findings

- **Two** orders are late: [track them](https://example.com/track), or [not](javascript:alert(1))
- ![a chart](https://example.com/chart.png?secret=1)

| order | days |
|---|---|
| A-17 | 3 |`;

/** The scripted model plays the part that the request names. */
const SCRIPTS = {
  "Fix the sum": [LOOK, FIX, call("announce", { text: "Sums add up again." }), say("Now it adds.")],
  Markup: [call("announce", { text: `${MARKUP}\u202etxt.exe` }), say(MARKUP)],
  Muse: [musing],
  Ask: [
    call("ask_user", { question: "Which order?" }),
    ({ results }) => call("refund", { order: results[0] }),
    "Done.",
  ],
  Replan: [
    call("update_plan", { tasks: [{ ...echo("first"), tool: "refuse" }, echo("second", "first")] }),
    call("update_plan", {
      tasks: [echo("constructor"), echo("second", "constructor")],
      reason: "path_closed",
    }),
    call("delegate", { agentId: "helper", goal: "Greet the user." }),
    "Done.",
  ],
  Insist: [call("refuse", {})],
  Invoice: [call("invoice", {}), "Sent."],
  Pay: [({ user }) => call("announce", { text: user }), "Paid."],
  Nap: [call("sleep", { seconds: 86_400 }), call("wait_for_signal", { name: "paid" }), "Rested."],
  Collect: [
    call("wait_for_signal", { name: "paid" }),
    call("wait_for_signal", { name: "paid" }),
    "Collected.",
  ],
  Report: [call("echo", { text: "Two are late." }), REPORT],
  Greet: ["Hello."],
};

const configFor = (baseURL, latePath) => `
import { existsSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { defineAgent, defineConfig, defineTool, openai, toolOutput, z } from "surety";
import { files, shell } from "surety/tools";
const tool = (name, more) => defineTool({ name, description: name, input: z.looseObject({}), run: ({ text }) => text, ...more });
const tools = [
  ...files(),
  shell(),
  tool("announce", { approval: true }),
  tool("echo", { effect: "read" }),
  tool("refuse", { effect: "read", run() { throw new Error("No."); } }),
  tool("refund", { run: () => toolOutput({ status: "unknown", text: "No answer came." }) }),
  tool("invoice", { timeoutMs: 200, async run() { while (!existsSync(${JSON.stringify(latePath)})) await setTimeout(50); return "Invoice 7 went out."; } }),
];
const agent = { version: "1", model: "main", instructions: "Do as asked.", tools: tools.map(({ name }) => name) };
export default defineConfig({
  models: { main: openai({ model: "scripted", baseURL: "${baseURL}" }) },
  tools,
  webhooks: { allowHosts: ["127.0.0.1"] },
  agents: [
    defineAgent({ ...agent, id: "main", askUser: true, waits: true, planning: { allowAgents: ["helper"] } }),
    defineAgent({ ...agent, id: "helper" }),
  ],
});`;

/** The tool `invoice` outlasts its time limit, until a file is written at `latePath`. */
export let model, dev, browser, latePath;

/** One stack and one browser for the tests of a file. */
export function useConsole() {
  beforeAll(async () => {
    model = await startScriptedModel((request) => {
      const [, lines] = Object.entries(SCRIPTS).find(([name]) => request.user.includes(name));
      return byStep(lines)(request);
    });
    latePath = join(freshFolder(), "late");
    [dev, browser] = await Promise.all([
      startDev({ config: configFor(model.url, latePath), dir: writeFolder(freshFolder(), BUGGY) }),
      launchBrowser(),
    ]);
  });

  afterAll(async () => {
    try {
      const { runs } = await dev.client.list({ limit: 1000 });
      expect(checkTree(await Promise.all(runs.map(({ runId }) => dev.client.events(runId))))).toEqual([]);
    } finally {
      await Promise.all([browser?.close(), dev?.stop(), model?.close()]);
    }
  });
}

export const open = (runId, key = dev.apiKey) =>
  openConsole(browser, dev.url, `#key=${key}${runId ? `&run=${runId}` : ""}`);
export const submit = async (input) => (await dev.client.submit(input)).runId;
export const region = (page, name) => page.getByRole("region", { name, exact: true });
export const press = (part, name) => part.getByRole("button", { name, exact: true }).click();
export const runIdOf = (page) => /runs\/([\w-]+)/.exec(page.url())?.[1];
export const eventually = (look) => expect.poll(look, { timeout: 30_000, interval: 25 });
export const eventsOf = async (runId, type) =>
  (await dev.client.events(runId)).filter((event) => event.type === type);

/** The gateway carries out the next `times` such POSTs, and the page never hears of it. */
export async function loseReplies(page, path, times = 1) {
  let lost = 0;
  await page.route(path, async (route) => {
    if (route.request().method() !== "POST" || lost >= times) return route.fallback();
    await route.fetch();
    lost++;
    await route.abort();
  });
  return () => eventually(() => lost).toBeGreaterThan(0);
}

/** The next such POST waits until the function that this gives is called. */
export async function holdRequest(page, path) {
  const { promise, resolve } = withResolver();
  await page.route(path, (route) =>
    route.request().method() === "POST" ? promise.then(() => route.fallback()) : route.fallback(),
  );
  return resolve;
}

function withResolver() {
  let resolve;
  return { promise: new Promise((given) => (resolve = given)), resolve };
}
