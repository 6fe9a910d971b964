import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { checkTree } from "../packages/state/src/index.ts";
import { call, startScriptedModel } from "../packages/testing/src/index.ts";
import { BUGGY, FIX, TESTS_PASS } from "./support/bug.ts";
import { freshFolder } from "./support/fresh.ts";
import { startDev, surety } from "./support/stack.ts";
import { byAgent } from "./support/tasks.ts";
import { repository } from "./support/world.ts";

const STEERING = "\u001b[2J\u202e";
const READ_LOG = call("read_file", { path: "build.log" });
const script = byAgent({
  anxious: [FIX, READ_LOG],
  calm: [FIX, `Fixed.${STEERING}`],
  idle: ["Nothing to do."],
  asking: [call("ask_user", { question: "Sure?" })],
});

let model;
let dev;
beforeAll(async () => {
  model = await startScriptedModel(script);
  const url = repository({ ...BUGGY, "build.log": `${STEERING} compiling\n`.repeat(200) });
  dev = await startDev({
    config: `
      import { defineAgent, defineConfig, openai } from "surety";
      import { files } from "surety/tools";
      export default defineConfig({
        models: { main: openai({ model: "scripted", baseURL: "${model.url}", maxOutputTokens: 100, prices: { input: 10, output: 10 } }) },
        tools: files(),
        repositories: { app: ${JSON.stringify(url)} },
        agents: [defineAgent({ id: "coder", version: "anxious", model: "main", instructions: "You are anxious.", tools: ["read_file", "edit_file"] })],
      });`,
  });
  const [{ definition }] = await dev.client.agents.list("coder");
  const routes = [{ name: "bugs", when: { mentions: ["bug"] } }];
  for (const version of ["calm", "idle", "asking"])
    await dev.client.agents.publish([
      { ...definition, version, instructions: `You are ${version}.`, askUser: true, routes },
    ]);
});

afterAll(async () => {
  try {
    const { runs } = await dev.client.list({ limit: 1000 });
    expect(checkTree(await Promise.all(runs.map(({ runId }) => dev.client.events(runId))))).toEqual([]);
  } finally {
    await Promise.all([dev?.stop(), model?.close()]);
  }
});

/** No command may let a model's or a tool's text steer the terminal. */
async function cli(...args) {
  const ended = await dev.cli(...args);
  for (const character of ["\u001b", "\u202e"]) expect(ended.stdout + ended.stderr).not.toContain(character);
  return ended;
}

const source = { repository: "app" };

it("takes a run that cost too much from its cause to the proof of a fix", { timeout: 180_000 }, async () => {
  const contract = { acceptance: [{ ...TESTS_PASS, failsFirst: true }] };
  const { runId } = await dev.client.submit({
    request: "Fix the sum.",
    source,
    contract,
    budget: { maxCostUsd: 0.3 },
  });
  expect(await dev.client.wait(runId)).toMatchObject({ outcome: "partial", stopReason: "max_cost" });

  const { stdout: shown } = await cli("show", runId);
  expect(shown).toContain("Why it stopped: max_cost");
  expect(shown).toMatch(
    /At fault: model.*\n.*repeated a call and got the same result: read_file \{"path":"build.log"\}/,
  );
  expect(shown).toMatch(/CALL +EVENT +TOOL.*\nc\d+ +\d+ +read_file \{"path":"build.log"\}/);
  const at = Number(/^ *(\d+) +✓.*\n *\d+ +→ read_file/m.exec(shown)[1]);

  expect((await cli("replay", runId, "--to", `${at}`)).stdout).toMatch(/: running\n[^]*planner: step @root/);
  expect((await dev.cli("replay", runId, "--request", "3")).stdout).toBe(model.requests[2].body);

  const tried = await cli("fork", runId, "--at", `${at}`, "--agent", "coder@calm");
  expect(tried).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/tests passed.*recorded\)[^]*partial \(recorded_only\)/),
  });

  const proved = await cli(
    "fork",
    runId,
    "--at",
    `${at}`,
    "--agent",
    "coder@calm",
    "--tools",
    "live",
    "--json",
  );
  const fork = JSON.parse(proved.stdout);
  expect([proved.code, fork.at, fork.result.outcome]).toEqual([0, at, "completed"]);
  expect(fork.result.usage.costUsd).toBeLessThan(0.05);

  const file = join(freshFolder(), "proof.jsonl");
  const { stdout: wrote } = await cli("export", fork.runId, "-o", file);
  const piped = await dev.cli("export", fork.runId, "-o", "-");
  expect(piped.stdout).toBe(readFileSync(file, "utf8"));
  expect(
    execFileSync(process.execPath, ["bin/surety.js", "verify", "-"], { input: piped.stdout }).toString(),
  ).toContain(/Digest \w{64}/.exec(piped.stderr)[0]);
  const { stdout: parted } = await cli("diff", runId, file);
  expect(parted).toMatch(/They part at:\nA .*request 2, system text\n.*You are anxious[^]*You are calm/);
  expect(parted).toMatch(/first act differently at:\nA .*call\n.*read_file.*\nB .*reply/);

  const elsewhere = { cwd: freshFolder() };
  const verified = await surety(["verify", file], elsewhere);
  expect(verified).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/✓ tests passed.*checked\)\n +evidence process:/),
  });
  expect(verified.stdout).toContain(/Digest \w{64}/.exec(wrote)[0]);
  expect(verified.stdout).not.toContain("\u001b");
  expect((await surety(["replay", file, "--request", "2"], elsewhere)).stdout).toBe(
    model.requests.at(-1).body,
  );

  writeFileSync(file, readFileSync(file, "utf8").replace("Fix the sum.", "Fix the sun."));
  expect(await surety(["verify", file])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^Line 4: The line has changed/m),
  });
});

it("refuses a wrong name, number or path in one line, and leaves no file behind", async () => {
  const { runId } = await dev.client.submit({ request: "Rest.", agentVersion: "idle" });
  await dev.client.wait(runId);
  const folder = freshFolder();
  const refusals = [
    [dev.cli("replay", runId, "--to", "999"), "has no event 999"],
    [dev.cli("replay", "missing.jsonl"), "Can't read missing.jsonl: there is no such file"],
    [dev.cli("export", "nope", "-o", join(folder, "a.jsonl")), 'There is no run "nope"'],
    [dev.cli("export", runId, "-o", join(folder, "no", "a.jsonl")), "Can't write"],
    [surety(["verify", folder]), "it is a folder"],
  ];

  for (const [ending, cause] of refusals) {
    const { code, stdout, stderr } = await ending;
    expect([code, stdout, stderr.split("\n")]).toEqual([2, "", [expect.stringContaining(cause), ""]]);
  }
  expect(readdirSync(folder)).toEqual([]);
});

const TASKS = new URL("replay/tasks.yaml", import.meta.url).pathname;

it("gates a release on an eval of two versions", async () => {
  const better = await cli("eval", TASKS, "--agent", "coder@idle", "--agent", "coder@calm");
  expect(better.stderr).toMatch(/\[4\/4\]/);
  expect(better.stdout).toMatch(
    /coder@idle +1\/2 \(50%\) +0 +1\/1 \(100%\).*\$0\.\d+.* s\ncoder@calm +2\/2 \(100%\)/,
  );
  expect(better.code).toBe(0);

  const worse = await cli(
    "eval",
    TASKS,
    "--agent",
    "coder@idle",
    "--agent",
    "coder@asking",
    "--min-pass",
    "0",
    "--json",
  );
  expect(worse.code).toBe(1);
  expect(JSON.parse(worse.stdout)).toMatchObject({
    objections: ["coder@asking passes less often than coder@idle."],
    agents: [{}, { trials: [{ neededPerson: true }, { neededPerson: true }] }],
  });

  expect(await cli("eval", TASKS, "--agent", "coder@none")).toMatchObject({ code: 2, stdout: "" });
});
