import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, it, vi } from "vitest";
import { call, hold, say, together } from "../../packages/testing/src/index.ts";
import { BUGGY, FIX, LOOK, TESTS_PASS } from "../support/bug.ts";
import { writeFolder } from "../support/fresh.ts";
import { refundTool } from "../support/refund.ts";
import { agentNamed, byAgent, byTask } from "../support/tasks.ts";
import { gitIn, repository, startWorld } from "../support/world.ts";
import { forkOf, publish, seqOf } from "./forks.fixture.ts";

const REFUND = call("refund", { orderId: "o1", cents: 100 });
const shell = (command) => call("shell", { command });
const tools = "live";

it("asks before each write, whatever the original was granted, and gives it a key of its own", async () => {
  const { tool, ledger } = refundTool({ approval: true });
  const world = await startWorld({ script: [together(LOOK, REFUND), "Done."], tools: [tool], folder: BUGGY });
  const runId = await world.submit();
  const { approvalId, callId } = await world.until(runId, "approval.requested");
  await world.client.decide(approvalId, { decision: "approve" });
  const original = await world.finish(runId);
  const started = original.events.find(({ type, data }) => type === "tool.started" && data.callId === callId);

  const forks = [
    await forkOf(world, original, { at: 1, tools }),
    await forkOf(world, original, { at: started.seq, tools }),
  ];

  for (const fork of forks) {
    expect(fork.outcome).toBe("completed");
    expect(fork.asked).toMatchObject([{ tool: "refund", approvalId: `${fork.runId}.${callId}` }]);
  }
  expect(new Set(ledger.map(({ key }) => key)).size).toBe(3);
});

it("checks afresh, even when forked at the original's end", async () => {
  const world = await startWorld({ script: [FIX, "Fixed."], folder: BUGGY });
  const original = await world.run({ contract: { acceptance: [TESTS_PASS] }, budget: { maxRepairs: 0 } });
  const at = original.events.length;

  expect(await forkOf(world, original, { at, tools })).toMatchObject({
    outcome: "completed",
    assurance: "checked",
    asked: [],
  });
  writeFolder(world.dir, BUGGY);
  expect(await forkOf(world, original, { at, tools })).toMatchObject({
    outcome: "failed",
    verdicts: { tests: "failed" },
  });
});

it("gets a source's files as they were, after the checkout is gone and the branch has moved", async () => {
  const url = repository({
    ...BUGGY,
    "old.txt": "old\n",
    "lock.txt": "1\n",
    ".gitattributes": "*.txt text eol=lf\n",
  });
  const MESS = shell(
    "rm old.txt; echo 3 > lock.txt; printf 'a\\r\\n' > 'crlf é.txt'; printf '\\0\\377' > data.bin; chmod +x data.bin; ln -s README.md link",
  );
  const SURVEY = shell("ls -F | tr '\\n' ' '; cat lock.txt crlf* src/sum.sh; od -An -tx1 data.bin");
  const world = await startWorld({
    script: byAgent({
      main: [
        MESS,
        call("delegate", { agentId: "helper", goal: "Fix." }),
        SURVEY,
        shell("rm data.bin"),
        "Done.",
      ],
      helper: [FIX, "Fixed."],
      other: [MESS, MESS, SURVEY, ({ results }) => results.at(-1)],
    }),
    agent: { planning: { allowAgents: ["helper"] } },
    agents: [agentNamed("helper")],
    config: { repositories: { app: { url, setup: "echo 2 > lock.txt" } } },
  });
  const contract = { acceptance: [{ ...TESTS_PASS, failsFirst: true }] };
  const original = await world.run({ source: { repository: "app" }, contract });
  expect(original.outcome).toBe("completed");
  writeFolder(url, { "src/sum.sh": "moved on\n" });
  gitIn(url, "commit", "--quiet", "--all", "--message", "Move on");
  const home = join(world.dataDir, "folders", "runs", "default", original.runId);
  await vi.waitFor(() => expect(existsSync(home)).toBe(false), { timeout: 30_000 });

  const other = await publish(world, "2", { instructions: "You are other." });
  const [fork, whole] = await Promise.all([
    forkOf(world, original, { at: seqOf(original, "model.requested", 3), tools, ...other }),
    forkOf(world, original, { at: 1, tools }),
  ]);
  const again = await forkOf(world, fork, { at: fork.at + 1, tools });

  const seen = JSON.parse(await world.client.request(original.runId, 4)).messages.at(-1).content;
  expect(seen).toMatch(
    /crlf é\.txt data\.bin\* link@ lock\.txt src\/ test\/ 3\na\r?\necho \$\(\(\$1 \+ \$2\)\)\n 00 ff/,
  );
  for (const each of [fork, again])
    expect(each).toMatchObject({ outcome: "completed", assurance: "checked", text: seen });
  expect(await world.download(fork.patch.artifact)).toContain("+echo $(($1 + $2))");
  expect(whole.patch).toEqual(original.patch);
  expect(whole.asked.map(({ tool }) => tool)).toEqual(["shell", "edit_file", "shell", "shell"]);
});

it("takes up a workflow whose tasks were in flight, and labels what it inherits", async () => {
  const [slow, late] = [hold(say("B.")), hold(say("A."))];
  const world = await startWorld({ script: byTask({ a: [late], b: [slow], c: ["C."] }), folder: BUGGY });
  const acceptance = [{ id: "readme", check: { kind: "file", path: "README.md" } }];
  const tasks = [
    { id: "a", kind: "agent", goal: "Do a.", acceptance },
    { id: "b", kind: "agent", goal: "Do b." },
    { id: "c", kind: "agent", goal: "Do c.", dependsOn: ["a", "b"], acceptance },
  ];
  const runId = await world.submit({ plan: { tasks } });
  await slow.reached;
  late.release();
  await world.until(runId, "task.finished");
  slow.release();
  const original = await world.finish(runId);

  const fork = await forkOf(world, original, { at: seqOf(original, "task.finished"), tools });

  expect(fork.outcome).toBe("completed");
  expect(fork.own("model.requested").map(({ taskId }) => taskId)).toEqual(["b", "c"]);
  const methods = Object.fromEntries(fork.validation.map(({ clauseId, method }) => [clauseId, method]));
  expect(methods).toMatchObject({ "a/readme": "recorded", "c/readme": "checked" });
});

it("waits for a slot, and doesn't make a running run's changes look like its own", async () => {
  const held = hold(shell("echo x > outside.txt"));
  const script = byAgent({ main: [FIX, "Fixed."], other: [shell("true"), held, "Done."] });
  const config = { workspaces: { default: { concurrency: 1 } } };
  const world = await startWorld({ script, agents: [agentNamed("other")], folder: BUGGY, config });
  const original = await world.run();
  const contract = { writeScope: ["*.md", "*.txt"], protect: ["outside.txt"] };
  const beside = await world.submit({ agentId: "other", contract, budget: { maxRepairs: 0 } });
  await held.reached;

  const { runId } = await world.client.fork(original.runId, { at: seqOf(original, "model.requested", 2) });
  expect(await world.client.get(runId)).toMatchObject({ status: "waiting", waiting: [{ for: "lock" }] });
  held.release();

  expect((await world.finish(beside)).verdicts["@protect:caller"]).toBe("failed");
  expect((await world.finish(runId)).outcome).toBe("completed");
});

it("holds the fork to the new agent's clauses too", async () => {
  const world = await startWorld({ script: [LOOK, "Done."], folder: BUGGY });
  const original = await world.run({ budget: { maxRepairs: 0 } });
  const stricter = await publish(world, "2", { contract: { acceptance: [TESTS_PASS] } });

  const fork = await forkOf(world, original, {
    at: seqOf(original, "model.requested", 2),
    tools,
    ...stricter,
  });

  expect(fork).toMatchObject({ outcome: "failed", verdicts: { tests: "failed" } });
});
