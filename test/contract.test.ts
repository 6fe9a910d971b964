import { createHash } from "node:crypto";
import pg from "pg";
import { describe, expect, it } from "vitest";
import { parseDocument } from "../packages/base/src/index.ts";
import { SuccessContract } from "../packages/contracts/src/index.ts";
import { defineTool, z } from "../packages/host/src/public.ts";
import { call, fail, say } from "../packages/testing/src/index.ts";
import { http, sql } from "../packages/tools/src/index.ts";
import { BUGGY, FIX, LOOK, TESTS, TESTS_PASS } from "./support/bug.ts";
import { freshDatabase } from "./support/fresh.ts";
import { judging } from "./support/judge.ts";
import { site } from "./support/site.ts";
import { startWorld } from "./support/world.ts";

const clauses = (checks) => Object.entries(checks).map(([id, check]) => ({ id, check }));
const NO_REPAIRS = { maxRepairs: 0 };

it("merges the caller's, the agent's, the repository's, CI's and a model's clauses, each with its source", async () => {
  const rules = `acceptance:\n  - { id: tests, check: { kind: file, path: README.md } }\ngates:\n  - ${TESTS}\n`;
  const work = judging([LOOK, FIX, "Fixed."]);
  const draft = say({ clauses: [{ statement: "The sum is added.", aboutAnswer: false }] });
  const world = await startWorld({
    script: (request) => (request.system.includes('"aboutAnswer"') ? draft : work(request)),
    folder: { ...BUGGY, "surety.contract.yaml": rules },
    agent: {
      draftContract: true,
      contract: { acceptance: clauses({ tidy: { kind: "file", path: "junk", exists: false } }) },
    },
  });
  const run = await world.run({ contract: { acceptance: [TESTS_PASS] } });

  expect(run).toMatchObject({ outcome: "completed", assurance: "judged" });
  const listed = run.validation.filter(({ source }) => source !== "runtime");
  expect(Object.fromEntries(listed.map(({ clauseId, source }) => [clauseId, source]))).toEqual({
    tests: "caller",
    tidy: "agent",
    "repository:tests": "repository",
    "gate-1": "ci",
    "draft-1": "model",
  });
  const types = run.events.map(({ type }) => type);
  expect(types.lastIndexOf("contract.extended")).toBeLessThan(types.indexOf("baseline.requested"));
});

it("judges every part of a contract in plain sentences, from evidence and without the agent's claim", async () => {
  const written = `goal: 修复加法\ndeliverables:\n  - code changes\nacceptance:\n  - the sum test passes\nevidence:\n  - git diff\nnon_goals:\n  - unrelated redesign\n`;
  const contract = parseDocument(SuccessContract, Buffer.from(written), "contract.yaml");
  const script = judging([LOOK, FIX, call("shell", { command: TESTS }), "Trust me, it is perfect."]);
  const world = await startWorld({ script, folder: BUGGY });
  const run = await world.run({ contract });

  const judged = run.validation.filter(({ method }) => method === "model-judged");
  expect(judged.map(({ clauseId }) => clauseId)).toEqual([
    "acceptance-1",
    "deliverable-1",
    "evidence-1",
    "non-goal-1",
    "goal",
  ]);
  expect(judged[3].description).toBe("The work stays clear of: unrelated redesign");
  const shown = world.model.requests.at(-1).user;
  expect(shown).toContain("+echo $(($1 + $2))");
  expect(shown).not.toContain("Trust me");
  expect(await world.download(judged[0].evidence[0].artifact)).toBe(shown);
  expect(run.assurance).toBe("judged");
});

it("does not pass a clause whose judge can't be reached", async () => {
  const world = await startWorld({ script: ({ tools }) => (tools.length > 0 ? "Done." : fail(401)) });
  const run = await world.run({ contract: { acceptance: ["It is good."] } });

  expect(run).toMatchObject({ outcome: "failed", stopReason: "validation_failed", usage: { repairs: 0 } });
});

it("carries out every kind of check, passing and failing", async () => {
  const web = await site((request, response) =>
    response.writeHead(request.url === "/up" ? 200 : 404).end("healthy"),
  );
  const url = await freshDatabase();
  const db = new pg.Client(url);
  await db.connect();
  await db.query("create table refunds as select 'A' as id").finally(() => db.end());
  const stock = defineTool({
    name: "stock",
    description: "Counts.",
    input: z.object({}),
    effect: "read",
    run: () => ({ left: 3 }),
  });
  const tools = [http({ allowHosts: [web.host] }), sql({ url }), stock];
  const world = await startWorld({ script: [say({ total: 5 })], folder: BUGGY, tools });
  const kinds = (good) => ({
    command: { kind: "command", run: good ? "true" : "exit 3" },
    file: { kind: "file", path: "README.md", contains: good ? "Adds" : "Subtracts" },
    http: { kind: "http", url: `${web.url}/${good ? "up" : "down"}`, contains: "healthy" },
    sql: {
      kind: "sql",
      query: "select count(*) from refunds where id = $1",
      params: ["A"],
      equals: good ? 1 : 2,
    },
    tool: { kind: "tool", tool: "stock", equals: { left: good ? 3 : 0 } },
    schema: { kind: "schema", schema: { type: "object", required: [good ? "total" : "sum"] } },
  });

  for (const good of [true, false]) {
    const run = await world.run({ contract: { acceptance: clauses(kinds(good)) }, budget: NO_REPAIRS });
    const own = run.validation.filter(({ source }) => source === "caller");
    expect(own.map(({ status }) => status)).toEqual(Array(6).fill(good ? "passed" : "failed"));
    expect(new Set(run.validation.map(({ layer }) => layer))).toEqual(
      new Set(["protocol", "structure", "task", "outside"]),
    );
    for (const { evidence } of own) {
      const [{ artifact }] = evidence;
      const content = await world.client.artifacts.download(artifact.sha256);
      expect(createHash("sha256").update(content).digest("hex")).toBe(artifact.sha256);
    }
  }
});

it("asks a person last, and sends their refusal back to the agent", async () => {
  const world = await startWorld({ script: ["Draft.", "Better."] });
  const runId = await world.submit({
    contract: { acceptance: clauses({ tone: { kind: "human", question: "Polite?" } }) },
  });
  const first = await world.until(runId, "approval.requested");
  await world.client.decide(first.approvalId, { decision: "deny", reason: "Too curt." });
  const second = await world.until(runId, "approval.requested", ({ callId }) => callId !== first.callId);
  await world.client.decide(second.approvalId, { decision: "approve" });

  const run = await world.finish(runId);
  expect(world.model.requests[1].last).toContain("Too curt.");
  expect(run).toMatchObject({ outcome: "completed", assurance: "checked", text: "Better." });
  expect(run.validation).toContainEqual(expect.objectContaining({ clauseId: "tone", method: "person" }));
});

it("holds the answer to the agent's output schema", async () => {
  const script = [say({ total: "five" }), '```json\n{"total":5}\n```'];
  const world = await startWorld({ script, agent: { output: z.object({ total: z.number() }) } });

  expect(await world.run()).toMatchObject({ outcome: "completed", text: '{"total":5}' });
  expect(world.model.requests[1].last).toContain('"total": Invalid input: expected number');
});

it("returns deliverables as artifacts, and has strays removed first", async () => {
  const write = call("shell", { command: "echo 报告 > report.md; cp report.md report.md.bak" });
  const world = await startWorld({
    script: [write, "Done.", call("shell", { command: "rm *.bak" }), "Done."],
  });
  const run = await world.run({ contract: { deliverables: [{ path: "report.md" }] } });

  expect(world.model.requests[2].last).toContain("left report.md.bak");
  expect(await world.download(run.deliverables[0])).toBe("报告\n");
});

it("bounds the feedback of a check with endless output", async () => {
  const world = await startWorld({ script: ["Done."] });
  const acceptance = clauses({ noisy: { kind: "command", run: "seq 1000000; exit 1" } });
  await world.run({ contract: { acceptance }, budget: { maxRepairs: 1 } });

  expect(world.model.requests[1].last.length).toBeLessThan(5000);
  expect(world.model.requests[1].last).toContain("1000000");
});

describe("a run that is not complete", () => {
  it("is partial when some clause passed, and lists the rest", async () => {
    const world = await startWorld({ script: ["All done."], folder: BUGGY });
    const acceptance = [TESTS_PASS, ...clauses({ readme: { kind: "file", path: "README.md" } })];
    const run = await world.run({ contract: { acceptance }, budget: NO_REPAIRS });

    expect(run).toMatchObject({ outcome: "partial", stopReason: "max_repairs" });
    expect(run.unresolved).toContainEqual(expect.objectContaining({ kind: "clause", clauseId: "tests" }));
    expect(run.text).not.toContain("All done");
  });

  it("stops before its first write when a failsFirst check passes already", async () => {
    const world = await startWorld({ script: [LOOK, FIX, "Done."], folder: BUGGY });
    const run = await world.run({
      contract: { acceptance: [{ id: "weak", failsFirst: true, check: { kind: "command", run: "true" } }] },
    });

    expect(run).toMatchObject({ outcome: "failed", stopReason: "check_passed_first" });
    expect(world.read("src/sum.sh")).toBe(BUGGY["src/sum.sh"]);
  });

  it.each([
    ['"gate"', "gate: [true]\n"],
    ['"non-goal-1" by 25 characters', `nonGoals: [${"x".repeat(10_000)}]\n`],
  ])("names what is wrong with the rules file, %s, and asks no model", async (problem, rules) => {
    const world = await startWorld({ folder: { "surety.contract.yaml": rules } });

    const [{ description }] = (await world.run()).unresolved;
    expect(description).toMatch(new RegExp(`surety\\.contract\\.yaml.*${problem}`));
    expect(world.model.requests).toEqual([]);
  });
});

it("takes a query's first column for its first value, even beside one that is named by a number", async () => {
  const world = await startWorld({ script: () => "Done.", tools: [sql({ url: await freshDatabase() })] });
  const acceptance = [
    { id: "total", check: { kind: "sql", query: 'select 7 as total, 3 as "2024"', equals: 7 } },
    { id: "balanced", check: { kind: "sql", query: 'select false as "2025", true as "2024"' } },
  ];

  expect((await world.run({ contract: { acceptance } })).verdicts).toMatchObject({
    total: "passed",
    balanced: "failed",
  });
});
