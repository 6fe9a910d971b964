import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { loadProject } from "../packages/host/src/index.ts";
import {
  createRunner,
  defineAgent,
  defineMiddleware,
  defineTool,
  openai,
  z,
} from "../packages/host/src/public.ts";
import { call, say, startScriptedModel } from "../packages/testing/src/index.ts";
import { freshFolder, writeFolder } from "./support/fresh.ts";

const LOOKS = [call("look", {}), ({ results }) => say(results[0])];

async function scripted(script) {
  const server = await startScriptedModel(script);
  onTestFinished(() => server.close());
  return { server, model: openai({ model: "scripted", baseURL: server.url }) };
}

async function open(config) {
  const runner = await createRunner({ dir: freshFolder(), config });
  onTestFinished(() => runner.close());
  return runner;
}

const look = (more) =>
  defineTool({
    name: "look",
    description: "Look.",
    input: z.object({}),
    effect: "read",
    run: () => "Seen.",
    ...more,
  });
const agentWith = (model, more) => defineAgent({ id: "support", instructions: "Help.", model, ...more });

async function firstApproval(client) {
  await expect.poll(() => client.approvals(), { timeout: 20_000 }).toHaveLength(1);
  return (await client.approvals())[0];
}

describe("a run's context and labels", () => {
  const context = { customer_id: "c-secret-7" };
  const input = {
    request: "Go.",
    userId: "ann",
    conversationId: "chat",
    context,
    labels: { plan: "gold-label" },
  };
  const whose = { userId: "ann", conversationId: "chat", labels: input.labels };

  it("reach a child's tools, rules and middleware, its approval and a fork, and no model", async () => {
    const root = await scripted([call("delegate", { agentId: "helper", goal: "Look." }), say("Done.")]);
    const child = await scripted(LOOKS);
    const seen = {};
    const noting = (place, result) => async (_, scope) => {
      seen[place] = [scope.conversationId, structuredClone(scope.context)];
      scope.context.customer_id = "changed";
      return result;
    };
    const helper = agentWith(child.model, {
      id: "helper",
      tools: [look({ approval: noting("rule", true), run: noting("tool", "Seen.") })],
      middleware: [{ name: "note", beforeModel: noting("model hook"), beforeTool: noting("tool hook") }],
    });
    const { client } = await open({
      agents: [agentWith(root.model, { planning: { allowAgents: ["helper"] } }), helper],
    });

    const { runId } = await client.submit(input);
    const approval = await firstApproval(client);
    await client.decide(approval.id, { decision: "approve", decidedBy: "maria" });
    await client.wait(runId);

    expect(Object.values(seen)).toEqual(Array(4).fill(["chat", context]));
    const ofHelper = { ...whose, agent: { id: "helper", version: helper.version } };
    const events = await client.events(approval.runId);
    const dataOf = (wanted) => events.find(({ type }) => type === wanted).data;
    const views = [
      approval,
      await client.get(approval.runId),
      dataOf("approval.requested"),
      dataOf("run.finished"),
    ];
    expect(views).toMatchObject(Array(4).fill(ofHelper));
    expect(dataOf("approval.decided")).toMatchObject({ by: "operator", decidedBy: "maria" });
    expect((await client.list({ conversationId: "chat" })).runs).toMatchObject([{ runId, ...whose }]);

    const fork = await client.fork(runId, { at: (await client.events(runId)).length });
    await client.wait(fork.runId);
    expect((await client.events(fork.runId))[0].data.context).toEqual(context);
    expect(await client.get(fork.runId)).toMatchObject(whose);
    const sent = [...root.server.requests, ...child.server.requests].map(({ body }) => body);
    expect(sent.join()).not.toMatch(/c-secret-7|gold-label/);
  });

  it("are parsed by the schemas of tools and middleware, and refused if they don't fit", async () => {
    const { model } = await scripted(LOOKS);
    const tool = look({
      context: z.object({ tier: z.string().default("basic") }),
      run: (_, { context }) => context.tier,
    });
    const sign = defineMiddleware({
      name: "sign",
      context: z.object({ name: z.string().toUpperCase() }),
      afterTool: (text, _, { context }) => `${text} for ${context.name}`,
    });
    const agent = agentWith(model, { tools: [tool], middleware: [sign] });
    const runner = await open();
    const run = (more) => runner.run(agent, undefined, "Go.", more);

    expect((await run({ context: { name: "ann" } })).text).toBe("basic for ANN");
    await expect(run({ context: {} })).rejects.toThrow('"sign": "context.name" is missing');
    await expect(run({})).rejects.toThrow('"look": "context" is missing');
    await expect(run({ context: "x".repeat(70_000) })).rejects.toThrow("within 65536 bytes");
    await expect(run({ labels: { "a b": "c" } })).rejects.toThrow("start with a letter or digit");
  });
});

it("gives the answer as a value, with defaults, and only when it is proved", async () => {
  const { model } = await scripted(() => say('{"due":"2030-01-31"}'));
  const output = z.object({
    due: z.iso.date().transform((day) => new Date(day)),
    paid: z.boolean().default(false),
  });
  const runner = await open();
  const agent = agentWith(model, { output, budget: { maxRepairs: 0 } });

  const run = await runner.run(agent, undefined, "Go.");
  expect(run.output).toEqual({ due: new Date("2030-01-31"), paid: false });
  expect((await runner.client.wait(run.runId)).output).toEqual({ due: "2030-01-31", paid: false });

  const contract = { acceptance: [{ id: "file", check: { kind: "file", path: "missing" } }] };
  expect(await runner.run(agent, undefined, "Go.", { contract })).not.toHaveProperty("output");
  expect(await runner.run(agentWith(model, { id: "plain" }), undefined, "Go.")).not.toHaveProperty("output");
});

it("runs as a tenant, under its policy and with its async secret, apart from the others", async () => {
  const { model } = await scripted(LOOKS);
  const keys = [];
  const tool = look({ run: (_, { secret }) => `Used ${keys[keys.push(secret("KEY")) - 1]}.` });
  const runner = await open({
    agents: [agentWith(model, { tools: [tool] })],
    secrets: { KEY: async (workspaceId) => `key-of-${workspaceId}` },
    workspaces: { acme: { policy: [{ decision: "ask" }] } },
  });
  const runIn = (workspaceId) => runner.run("support", undefined, "Go.", { workspaceId });

  const acme = runIn("acme");
  const client = runner.clientFor("acme");
  await client.decide((await firstApproval(client)).id, { decision: "approve" });
  expect([(await acme).text, (await runIn("new")).text]).toEqual(Array(2).fill("Used [secret KEY]."));
  expect(keys).toEqual(["key-of-acme", "key-of-new"]);
  expect((await runner.client.list()).runs).toEqual([]);
  await expect(runIn("no/id")).rejects.toThrow("Invalid workspaceId");
});

describe("an Agent in a config", () => {
  it("keeps its own model and tool, though another agent's have the same names", async () => {
    const [first, second] = [await scripted(LOOKS), await scripted(LOOKS)];
    const own = (id, { model }) => agentWith(model, { id, tools: [look({ run: () => `Tool of ${id}.` })] });
    const runner = await open({ agents: [own("a", first), own("b", second)], tools: [look()] });

    expect((await runner.run("a", undefined, "Go.")).text).toBe("Tool of a.");
    expect([first.server.requests.length, second.server.requests.length]).toEqual([2, 0]);
    expect((await runner.run("b", undefined, "Go.")).text).toBe("Tool of b.");
  });

  it("lends its code to a version that was published by names", async () => {
    const { model } = await scripted(LOOKS);
    const runner = await open({ agents: [agentWith(model, { tools: [look()] })] });
    const definition = { id: "support", version: "2", model: "model", instructions: "Hi.", tools: ["look"] };
    await runner.client.agents.publish([definition]);

    expect((await runner.run("support", undefined, "Go.", { agentVersion: "2" })).text).toBe("Seen.");
    await expect(runner.client.agents.publish([{ ...definition, id: "other" }])).rejects.toThrow("lacks");
  });

  it("finds its skills beside the config file", async () => {
    const dir = writeFolder(freshFolder(), {
      "skills/returns/SKILL.md": "---\nname: returns\ndescription: How to return.\n---\nBe kind.",
      "surety.config.mjs": `import { defineAgent, openai } from "surety";
        const model = openai({ model: "scripted" });
        export default { agents: [defineAgent({ id: "a", instructions: "Hi.", model, skills: ["skills"] })] };`,
    });
    const { config } = await loadProject(join(dir, "surety.config.mjs"));

    expect(config.agents).toMatchObject([{ id: "a", skills: ["returns"] }]);
  });
});
