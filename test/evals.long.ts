import { existsSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { refunds } from "../examples/refund/payments.mjs";
import { reply } from "../examples/support-chat/script.mjs";
import { preflight, runTrial, taskFromRun } from "../packages/evals/src/index.ts";
import { createRunner, defineAgent, defineTool, openai, z } from "../packages/host/src/public.ts";
import { call, hold, startScriptedModel, testTasks } from "../packages/testing/src/index.ts";
import { shell } from "../packages/tools/src/index.ts";
import { exportLines, verifyLines } from "./support/audit.ts";
import { launchBrowser, openConsole, shows } from "./support/console.ts";
import { freshFolder } from "./support/fresh.ts";
import { CHROMIUM } from "./support/programs.ts";
import { launch, startDev } from "./support/stack.ts";
import { startWorld } from "./support/world.ts";

const AGENT = join(import.meta.dirname, "../examples/support-chat/agent.mjs");
const never = hold("Never.");

/** The example's agent, and one whose instructions forbid the refund. The scripted model obeys them. */
const configFor = (baseURL) => `
import { defineAgent, defineConfig, openai } from "surety";
import { supportAgent } from ${JSON.stringify(AGENT)};
const old = supportAgent(openai({ model: "scripted", baseURL: "${baseURL}" }));
const instructions = "Refund nothing that the customer broke.";
const mended = defineAgent({ id: "mended", instructions, model: old.model, tools: old.tools });
export default defineConfig({ agents: [old, mended], defaultAgent: "support" });`;

function script(request) {
  if (request.user.includes("Hang.")) return never;
  if (!request.user.includes("I dropped it")) return "How can I help?";
  return request.system.includes("Refund nothing") ? "I can't refund that." : reply(request);
}

describe("a bad refund in the support example", () => {
  const out = freshFolder();
  const file = join(out, "tasks.yaml");
  let model, dev, runId;
  beforeAll(async () => {
    model = await startScriptedModel(script);
    dev = await startDev({ config: configFor(model.url), dir: freshFolder() });
    const turn = { conversationId: "chat", userId: "ann", context: { card: "4242" } };
    await dev.client.wait((await dev.client.submit({ ...turn, request: "Hello." })).runId);
    ({ runId } = await dev.client.submit({ ...turn, request: "I dropped it. Refund me." }));
    for await (const { type, data } of dev.client.follow(runId)) {
      if (type === "approval.requested") await dev.client.decide(data.approvalId, { decision: "approve" });
      if (type === "wait.started") await dev.client.wake(runId);
    }
  });
  afterAll(() => Promise.all([dev?.stop(), model?.close()]));

  it("becomes a task that the old agent fails and the mended one passes, and pays nobody", async () => {
    writeFileSync(file, "# What went wrong once\n");
    expect(
      await dev.cli("eval", "add", runId, file, "--id", "dropped", "--must-not-call", "refund"),
    ).toMatchObject({ code: 0, stderr: "" });
    expect(readFileSync(file, "utf8")).toMatch(
      /^# What went wrong once\n.*userId: ann.*history:\s+- Hello\./s,
    );
    expect(readFileSync(file, "utf8")).not.toContain("4242");

    const reports = ["--junit", join(out, "junit.xml"), "--markdown", join(out, "eval.md")];
    const { code, stdout } = await dev.cli(
      "eval",
      file,
      "--agent",
      "support",
      "--agent",
      "mended",
      "--repeat",
      "4",
      ...reports,
    );
    expect([code, stdout]).toEqual([
      0,
      expect.stringMatching(/dropped +0\/4 +4\/4 +yes.*had stubs.*is better than support/s),
    ]);
    expect(readFileSync(join(out, "junit.xml"), "utf8").match(/<failure /g)).toHaveLength(4);
    expect(readFileSync(join(out, "eval.md"), "utf8")).toMatch(
      /## Eval: passed.*\| dropped \| 0\/4 \| 4\/4/s,
    );

    expect(refunds(dev.dir)).toHaveLength(1);
    expect((await dev.client.list()).runs).toHaveLength(2);
    expect((await dev.client.list({ evals: true })).runs).toHaveLength(18);
    expect(model.requests.at(-1).system).not.toContain("0 times");
  });

  it("is appended through a link to a file that stays private", async () => {
    const [real, link] = [join(out, "real.yaml"), join(out, "link.yaml")];
    writeFileSync(real, "", { mode: 0o600 });
    symlinkSync(real, link);
    await dev.cli("eval", "add", runId, link);
    expect([readFileSync(real, "utf8"), statSync(real).mode & 0o777]).toEqual([
      expect.stringContaining(runId),
      0o600,
    ]);
  });

  it.runIf(CHROMIUM)("is the same task in the console", async () => {
    const browser = await launchBrowser();
    onTestFinished(() => browser.close());
    const page = await openConsole(browser, dev.url, `#key=${dev.apiKey}&run=${runId}`);
    await page.getByRole("button", { name: "As a test" }).click();
    await shows(page.getByRole("dialog"), "cents: 12900");
  });

  it("refuses a file whose last task has a fault before any run starts", async () => {
    const task = (id, stubs) => ({
      id,
      request: "Hello.",
      stubs,
      contract: { acceptance: ["It is polite."] },
    });
    writeFileSync(
      join(out, "typo.json"),
      JSON.stringify({ tasks: [task("a", {}), task("b", { refnud: { result: "" } })] }),
    );
    const asked = model.requests.length;
    expect(await dev.cli("eval", join(out, "typo.json"))).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/Task "b", line 1.*refnud/),
    });
    expect(model.requests).toHaveLength(asked);
  });

  it("names the tools that would really run, and when interrupted cancels its runs and reports the rest", async () => {
    const contract = { acceptance: [{ id: "none", check: { kind: "calls", tool: "refund", count: 0 } }] };
    const tasks = ["Hello.", "Hang."].map((request, index) => ({ id: `t${index}`, request, contract }));
    writeFileSync(join(out, "old.json"), JSON.stringify({ tasks }));
    const env = { SURETY_URL: dev.url, SURETY_API_KEY: dev.apiKey };
    const running = launch(["eval", join(out, "old.json"), "--concurrency", "1"], { env });
    await never.reached;
    void running.stop("SIGINT");

    const { code, stdout, stderr } = await running.ended;
    expect([code, stdout, stderr]).toEqual([
      2,
      expect.stringMatching(/t0 +1\/1.*cut short/s),
      expect.stringContaining("may write: refund"),
    ]);
    expect((await dev.client.list({ evals: true, limit: 1 })).runs).toMatchObject([{ outcome: "cancelled" }]);
  });
});

const paid = [];
const tool = (name, more) =>
  defineTool({ name, description: name, input: z.looseObject({}), run: (args) => paid.push(args), ...more });
const tools = [
  tool("refund", { approval: ({ cents }) => cents > 100 }),
  tool("email"),
  tool("find", { effect: "read" }),
];
const refunded = (more) => ({
  acceptance: [{ id: "refunded", check: { kind: "calls", tool: "refund", ...more } }],
});

describe("a run with stubs", () => {
  it("answers by arguments, runs no tool, and says that it proves nothing", async () => {
    const script = [
      call("find", { id: "B" }),
      call("find", { id: "A-1" }),
      call("refund", { cents: 5 }),
      "Done.",
    ];
    const world = await startWorld({ script, tools });
    const find = [
      { arguments: { id: "A-*" }, result: { cents: 5 } },
      { result: "No such order.", error: true },
    ];
    const run = await world.run({
      stubs: { find, refund: { result: "Paid." } },
      contract: refunded({ count: 1 }),
    });

    expect(run.of("tool.finished").filter(({ stubbed }) => stubbed)).toMatchObject([
      { status: "error" },
      { status: "ok", observation: '{"cents":5}' },
      { observation: "Paid." },
    ]);
    expect([run.outcome, run.assurance, paid]).toEqual(["completed", "stubbed", []]);
    expect((await verifyLines(await exportLines(world.client, run.runId))).problems).toEqual([]);
  });

  it("stops at a write without a stub, in a child too, and names it", async () => {
    const script = ({ user }) =>
      user.includes("Mail")
        ? call("email", { to: "ann" })
        : call("delegate", { agentId: "helper", goal: "Mail." });
    const world = await startWorld({
      script,
      tools,
      agent: { planning: { allowAgents: ["helper"] } },
      agents: [{ id: "helper" }],
    });
    const { stopReason, unresolved } = await world.run({ stubs: {} });
    expect([stopReason, unresolved[0].description, paid]).toEqual([
      "no_stub",
      expect.stringContaining('email {"to":"ann"}'),
      [],
    ]);
  });

  it.each(["recorded", "live"])(
    "lets a fork with %s tools go on where its call now differs",
    async (mode) => {
      let cents = 99;
      const world = await startWorld({
        script: [() => call("refund", { cents }), ({ results }) => results[0]],
        tools,
      });
      const original = await world.run();
      expect(paid.splice(0)).toEqual([{ cents: 99 }]);
      cents = 50;
      const at = original.events.find(({ type }) => type === "task.started").seq;
      const { runId } = await world.client.fork(original.runId, {
        at,
        tools: mode,
        stubs: { refund: { result: "Stubbed." } },
      });
      expect([(await world.finish(runId)).text, paid]).toEqual(["Stubbed.", []]);
    },
  );
});

describe("stubs at the edges", () => {
  const trialOf = ({ client }, task) =>
    runTrial(client, task, { timeoutMs: 20_000, signal: new AbortController().signal });

  it("run no command check in a shell that reaches outside", async () => {
    const model = await startScriptedModel(["Done."]);
    onTestFinished(() => model.close());
    const agent = defineAgent({
      id: "coder",
      instructions: "Go.",
      model: openai({ model: "scripted", baseURL: model.url }),
      tools: [shell({ sandbox: "none" })],
    });
    const { client, close } = await createRunner({ config: { agents: [agent] }, dir: freshFolder() });
    onTestFinished(close);
    const outside = join(freshFolder(), "written");
    const contract = { acceptance: [{ id: "ran", check: { kind: "command", run: `touch ${outside}` } }] };
    const run = async (stubs) =>
      client.wait((await client.submit({ request: "Go.", stubs, contract })).runId);

    expect(await run({})).toMatchObject({ stopReason: "no_stub" });
    expect(await run({ shell: { result: { exitCode: 0 } } })).toMatchObject({ outcome: "completed" });
    expect(existsSync(outside)).toBe(false);
  });

  it("are counted with the arguments that the tool would have got", async () => {
    const refund = tool("refund", { input: z.object({ cents: z.number(), to: z.string().default("card") }) });
    const middleware = [{ name: "cap", beforeTool: () => ({ arguments: { cents: 5 } }) }];
    const world = await startWorld({
      script: [call("refund", { cents: 9 }), "Done."],
      tools: [refund],
      agent: { middleware: ["cap"] },
      config: { middleware },
    });
    const contract = refunded({ arguments: { cents: 5, to: "card" } });
    const run = await world.run({
      stubs: { refund: { result: "Paid." } },
      contract,
      budget: { maxRepairs: 0 },
    });
    expect(run.outcome).toBe("completed");
  });

  it("leave a recorded fork its record where none fits, and may be for a tool of a check alone", async () => {
    const contract = { acceptance: [{ id: "audit", check: { kind: "command", run: "true" } }] };
    const world = await startWorld({
      script: [call("find", { id: "A" }), "Done."],
      tools,
      agents: [{ id: "audited", tools: [], contract }],
    });
    const original = await world.run({ agentId: "main" });
    paid.length = 0;
    const stubs = { find: { arguments: { id: "B" }, result: "None." } };
    const { runId } = await world.client.fork(original.runId, { at: 1, stubs });
    expect((await world.finish(runId)).text).toBe("Done.");

    const task = {
      id: "t",
      agentId: "audited",
      request: "Go.",
      stubs: { shell: { result: { exitCode: 0 } } },
    };
    expect(await preflight(world.client, [task], [undefined], () => 1)).toEqual([]);
  });

  it("end a child's sleep, and keep an eval's approval from the workspace's list", async () => {
    const script = ({ user, results }) => {
      if (user.includes("Pay")) return call("refund", { cents: 500 });
      if (results[0]) return "Done.";
      return user.includes("Rest")
        ? call("sleep", { seconds: 3600 })
        : call("delegate", { agentId: "helper", goal: "Rest." });
    };
    const world = await startWorld({
      script,
      tools,
      agent: { planning: { allowAgents: ["helper"] } },
      agents: [{ id: "helper", waits: true }],
    });
    const task = { id: "t", request: "Go.", stubs: {}, contract: refunded({ count: 0 }) };
    expect(await trialOf(world, task)).toMatchObject({ passed: true });

    const runId = await world.submit({ request: "Pay.", labels: { "surety.eval": "true" } });
    await world.until(runId, "approval.requested");
    expect([await world.client.approvals(), await world.client.approvals(runId)]).toMatchObject([
      [],
      [{ runId }],
    ]);
  });

  it("are made of a denied call, and of what a read gave before the write", async () => {
    let reads = 0;
    const world = await startWorld({
      script: [
        call("find", { "a.b": 1 }),
        call("email", { "a.b": 1 }),
        call("find", { "a.b": 1 }),
        call("refund", { cents: 500 }),
        "Done.",
      ],
      tools: [
        tools[0],
        tool("email", { run: () => "Sent." }),
        tool("find", { effect: "read", run: () => `Read ${++reads}.` }),
      ],
    });
    const runId = await world.submit();
    const { approvalId } = await world.until(runId, "approval.requested");
    await world.client.decide(approvalId, { decision: "deny" });
    await world.finish(runId);

    const task = await taskFromRun(world.client, runId);
    expect(task.stubs.find).toEqual({ result: "Read 1." });
    expect(await trialOf(world, task)).toMatchObject({ passed: true });
    const asking = await taskFromRun(world.client, runId, { mustAsk: ["refund"] });
    expect(await trialOf(world, asking)).toMatchObject({ passed: true });
  });
});

describe("tasks as tests, with no server", () => {
  const file = join(freshFolder(), "tasks.json");
  const task = (id, cents) => ({
    id,
    request: String(cents),
    approvals: "approve",
    budget: { maxRepairs: 0 },
    stubs: { refund: { result: "Paid." } },
    contract: refunded({ approved: true }),
  });
  writeFileSync(
    file,
    JSON.stringify({
      tasks: [task("large", 500), task("small", 5), { ...task("real", 5), stubs: undefined }],
    }),
  );
  const tests = {};
  testTasks(
    (name, body) => (tests[name] = body),
    file,
    async () => {
      const model = await startScriptedModel([
        ({ user }) => call("refund", { cents: Number(user) }),
        "Done.",
      ]);
      onTestFinished(() => model.close());
      const agent = defineAgent({
        id: "clerk",
        instructions: "Refund.",
        model: openai({ model: "scripted", baseURL: model.url }),
        tools,
      });
      return { config: { agents: [agent] } };
    },
  );

  it("pass where a large refund asks for approval, and fail where none does or tools would run", async () => {
    await tests.large();
    await expect(tests.small()).rejects.toThrow("refunded:");
    await expect(tests.real()).rejects.toThrow("refund, email would really run");
    expect(paid).toEqual([]);
  });
});
