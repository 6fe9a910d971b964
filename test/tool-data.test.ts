import { describe, expect, it } from "vitest";
import { defineTool, toolOutput, z } from "../packages/host/src/public.ts";
import { call } from "../packages/testing/src/index.ts";
import { shell } from "../packages/tools/src/index.ts";
import { startWorld } from "./support/world.ts";

const ID = "1234567890123456789";
const never = () => new Promise(() => {});
const tool = (name, more) =>
  defineTool({ name, description: "", input: z.object({}), run: () => "Paid.", ...more });
const echo = (name, input, more) => tool(name, { input, effect: "read", run: (args) => args, ...more });

/** A model makes these calls, one in each step. `results` are theirs, in order. */
async function calling(calls, settings, input) {
  const world = await startWorld({ script: [...calls, "Done."], ...settings });
  const run = await world.run(input);
  const own = run.of("tool.requested").filter(({ origin }) => origin === "model");
  const results = own.map(({ callId }) => run.of("tool.finished").find((one) => one.callId === callId));
  return { world, run, results, told: results.map(({ status, observation }) => [status, observation]) };
}
const callingEach = (tools, settings) =>
  calling(
    tools.map(({ name }) => call(name)),
    { tools, ...settings },
  );

describe("a model's arguments", () => {
  it("may have null for what is absent, in every kind of tool", async () => {
    const inputSchema = {
      type: "object",
      properties: { a: { type: "string" }, b: { type: ["string", "null"] } },
    };
    const tools = [
      echo(
        "own",
        z.object({ items: z.array(z.object({ note: z.string().optional() })), due: z.int().nullable() }),
      ),
      echo("described", z.record(z.string(), z.unknown()), { inputSchema }),
    ];
    const task = {
      id: "t",
      kind: "tool",
      tool: "described",
      arguments: { a: null },
      goal: null,
      dependsOn: null,
    };
    const acceptance = [{ id: "there", check: { kind: "file", path: "a.txt", run: null, contains: null } }];
    const { run, results, told } = await calling(
      [
        call("own", { items: [{ note: null }], due: null }),
        call("described", { a: null, b: null }),
        call("read_file", { path: "a.txt", startLine: null }),
        call("remember", { text: "Likes tea.", kind: null }),
        call("update_plan", { tasks: [{ ...task, acceptance }], reason: null }),
      ],
      { tools, folder: { "a.txt": "a" }, agent: { memory: true, planning: {} } },
    );

    expect(told.slice(0, 2)).toEqual([
      ["ok", '{"items":[{}],"due":null}'],
      ["ok", '{"b":null}'],
    ]);
    expect(results.map(({ status }) => status)).toEqual(Array(5).fill("ok"));
    expect(run.of("candidate.proposed")).toContainEqual({ taskId: "t", text: "{}" });
  });

  it("keep the digits of a number, or are refused", async () => {
    const tools = [
      echo("number", z.object({ id: z.coerce.number() })),
      echo("text", z.object({ id: z.string() })),
    ];
    const calls = [call("number", `{"id":${ID}}`), call("number", { id: ID }), call("text", { id: ID })];
    const { world, told } = await calling(calls, { tools });

    const refusal = ["invalid", expect.stringContaining(`"id": ${ID} can't be held exactly`)];
    expect(told).toEqual([refusal, refusal, ["ok", `{"id":"${ID}"}`]]);
    expect(JSON.stringify(world.model.requests)).not.toContain("1234567890123456800");
  });

  it("may be one of a union, which the model is shown as an object", async () => {
    const input = z.discriminatedUnion("do", [
      z.strictObject({ do: z.literal("open"), title: z.string() }),
      z.strictObject({ do: z.literal("close"), id: z.int() }),
    ]);
    const tools = [echo("ticket", input)];
    const calls = [call("ticket", { do: "close", id: 7, title: null }), call("ticket", { do: "open" })];
    const { world, told } = await calling(calls, { tools });

    const shown = world.model.requests[0].json.tools.find((one) => one.function.name === "ticket");
    expect(Object.keys(shown.function.parameters).sort()).toEqual([
      "description",
      "properties",
      "required",
      "type",
    ]);
    expect(told).toEqual([
      ["ok", '{"do":"close","id":7}'],
      ["invalid", expect.stringContaining('"title" is missing')],
    ]);
    // Agents that are already published pin the schema as it is written.
    expect(tools[0].inputSchema.oneOf).toHaveLength(2);
    expect(() => echo("word", z.string())).toThrow(/must be an object/);
  });
});

it("passes a long id through a plan and its checks, and refuses one that the caller would lose", async () => {
  const tools = [
    tool("find", { effect: "read", run: () => `{"id":${ID}}` }),
    echo("use", z.object({ id: z.unknown() })),
  ];
  const world = await startWorld({
    tools: [...tools, tool("big", { effect: "read", run: () => ({ id: BigInt(ID) }) })],
  });
  const tasks = [
    { id: "find", kind: "tool", tool: "find" },
    {
      id: "use",
      kind: "tool",
      tool: "use",
      arguments: { id: { $output: "find", path: "id" } },
      dependsOn: ["find"],
    },
  ];
  const clauses = [{ id: "same", check: { kind: "tool", tool: "big", equals: { id: ID } } }];

  expect(await world.run({ plan: { tasks }, contract: { acceptance: clauses } })).toMatchObject({
    outcome: "completed",
    text: `{"id":"${ID}"}`,
  });
  const rounded = { plan: { tasks: [{ ...tasks[0], arguments: { id: Number(ID) } }] } };
  await expect(world.submit(rounded)).rejects.toThrow(/"plan.tasks.0.arguments.id".*in quotes/);
});

describe("users' code", () => {
  const throwing = (thrown) => ({ run: () => Promise.reject(thrown) });

  it("may throw or return anything", async () => {
    const { told } = await callingEach([
      tool("a", throwing({ code: "declined", message: "The card has expired" })),
      tool("b", throwing(Object.create(null))),
      tool("c", throwing(new TypeError("fetch failed", { cause: new Error("no such host") }))),
      tool("d", { run: () => new Error("Declined.") }),
      tool("e", { run: () => new Map([["ids", new Set([BigInt(ID)])]]) }),
      tool("f", throwing(undefined)),
    ]);

    expect(told).toEqual([
      ["error", 'The call failed: The card has expired {"code":"declined"}'],
      ["error", "The call failed: {}"],
      ["error", "The call failed: fetch failed (no such host)"],
      ["error", "The call failed: Declined."],
      ["ok", `{"ids":["${ID}"]}`],
      ["error", "The call failed: the tool gave no reason."],
    ]);
  });

  it("can't spoil a good write by describing it badly", async () => {
    const giving = (fields) => ({ run: () => toolOutput(fields) });
    const { run, results } = await callingEach([
      tool("a", giving({ text: "Paid.", status: "success" })),
      tool("b", giving({ facts: { id: BigInt(ID) } })),
      tool("c", giving({ text: 7, status: null, facts: { id: 7 }, evidence: "receipt", seen: [] })),
      tool("d", { verify() {} }),
      tool("e", { verify: never, timeoutMs: 500 }),
      tool("f", { run: (_, { store }) => store("Receipt.").mediaType }),
    ]);

    expect(run.outcome).toBe("completed");
    expect(results).toMatchObject([
      { status: "ok", observation: "Paid." },
      { status: "ok", observation: `{"id":"${ID}"}`, facts: { id: ID } },
      { status: "ok", observation: "7", facts: { id: 7 }, evidence: [{ kind: "result" }] },
      { status: "ok", verification: "unverified" },
      { status: "ok", verification: "unverified" },
      { status: "ok", observation: "text/plain" },
    ]);
  });

  it("is named when a setting's function gives nonsense, and nothing runs", async () => {
    const tools = [
      tool("a", { effect: () => "readonly" }),
      tool("b", { timeoutMs: () => "5000" }),
      tool("c", { run: (_, { secret }) => secret("KEY") }),
    ];
    const { told } = await callingEach(tools, {
      config: { secrets: { KEY: () => Promise.reject(new Error("No.")) } },
    });

    expect(told).toEqual([
      ["error", expect.stringMatching(/effect of tool "a".*gave "readonly"/)],
      ["error", expect.stringMatching(/timeoutMs of tool "b" must be a number/)],
      ["error", expect.stringMatching(/secret "KEY" gave a promise.*Declare it `async`/)],
    ]);
  });

  it("leaves a finished write done when afterTool hangs", async () => {
    const broken = throwing(Object.assign(new Error("Lost."), { code: "ECONNRESET" }));
    const tools = [
      tool("a", { timeoutMs: 1000 }),
      tool("b", { timeoutMs: 1000, ...broken, reconcile: () => ({ status: "done" }) }),
    ];
    const config = { middleware: [{ name: "slow", afterTool: never }] };
    const { run, told } = await callingEach(tools, { config, agent: { middleware: ["slow"] } });

    expect(run).toMatchObject({ outcome: "completed", unresolved: [] });
    expect(told).toEqual(
      Array(2).fill(["ok", expect.stringMatching(/^The call succeeded, .*withheld.*"slow"/)]),
    );
  });

  it("leaves a write unknown when nothing says that it didn't happen", async () => {
    const tools = [
      tool("a", { run: () => toolOutput({ text: "Sent.", status: "pending" }) }),
      tool("b", throwing(Object.assign(new Error("Gateway Timeout"), { response: { status: 504 } }))),
      shell({ name: "online", network: true }),
    ];
    const calls = [call("a"), call("b"), call("online", { command: "sleep 60", timeoutMs: 100 })];
    const { results } = await calling(calls, { tools });

    expect(results.map(({ status }) => status)).toEqual(Array(3).fill("unknown"));
  });
});
