import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { createClient } from "../../packages/client/src/index.ts";
import { defineTool, z } from "../../packages/host/src/public.ts";
import { call, hold, say } from "../../packages/testing/src/index.ts";
import { byStep } from "../../packages/testing/src/model/script.ts";
import { files, shell } from "../../packages/tools/src/index.ts";
import { eventually } from "../gateway/nats.fixture.ts";
import { auditRun } from "../support/audit.ts";
import { freshFolder } from "../support/fresh.ts";
import { surety } from "../support/stack.ts";
import { repository } from "../support/world.ts";
import { startServices } from "./services.fixture.ts";

const PROJECT = {
  ".gitignore": "deps/\nscratch\n",
  "sum.js": "module.exports = (a, b) => a - b;\n",
  "test/sum.test.js":
    'require("node:test")("adds", () => require("node:assert").equal(require("../sum.js")(2, 3), 5));\n',
};
const SETUP = "mkdir deps && echo $RANDOM > deps/id && echo $RANDOM > generated";
const ownDisk = () => ({ places: { dir: freshFolder(), dataDir: freshFolder() } });
const run = (command) => call("shell", { command });
const FIX = run("sed -i 's/a - b/a + b/' sum.js; touch scratch");
const grow = (name) => run(`head -c 15000 /dev/urandom | base64 > ${name}`);
const dataOf = (events, type) => events.filter((event) => event.type === type).map(({ data }) => data);

function plays(scripts) {
  const responders = Object.entries(scripts).map(([name, lines]) => [name, byStep(lines)]);
  return (request) => responders.find(([name]) => request.user.includes(`Play ${String(name)}.`))[1](request);
}

it("makes a checkout again on another executor when its disk is gone, for a run, a child and a round", async () => {
  const look = () => hold(run("cat sum.js; ls . deps"));
  const [inRun, inChild] = [look(), look()];
  const told = [];
  const answer = (request) => (told.push(request.user), say("Done."));
  let passGate;
  const atGate = new Promise((reached) => (passGate = reached));
  let visits = 0;
  // The first executor is stopped while this check waits for a time, so that the round is open.
  const gate = defineTool({
    name: "gate",
    description: "Waits.",
    input: z.object({}),
    effect: "read",
    run: async () => (++visits === 1 ? new Promise((open) => passGate(open)) : "open"),
  });
  const { client, executor, start } = await startServices({
    script: plays({
      alone: [FIX, grow("a"), grow("b"), run("rm a"), inRun, answer],
      lead: [grow("a"), call("delegate", { agentId: "helper", goal: "Play helper." }), say("Done.")],
      helper: [FIX, inChild, answer],
      round: [FIX, say("Done.")],
    }),
    tools: [...files(), shell(), gate],
    agents: [
      { protectTests: true, planning: { allowAgents: ["helper"] } },
      { id: "helper", contract: { protect: ["a"] } },
    ],
    config: { repositories: { sums: { url: repository(PROJECT), setup: SETUP } } },
  });
  const tests = { id: "tests", check: { kind: "command", run: "node --test" } };
  const waits = { id: "gate", check: { kind: "tool", tool: "gate" } };
  for (const [runId, acceptance] of Object.entries({ alone: [tests], lead: [], round: [waits, tests] })) {
    const input = { runId, request: `Play ${runId}.`, source: { repository: "sums" } };
    await client.submit({ ...input, contract: { acceptance } });
  }
  const [open] = await Promise.all([atGate, inRun.reached, inChild.reached]);
  await start("executor", ownDisk());
  const stopped = executor.stop();
  open("open");
  await stopped;
  for (const held of [inRun, inChild]) held.release();

  const changed = {};
  for (const runId of ["alone", "lead", "round"]) {
    const { outcome, patch, proof } = await client.wait(runId);
    expect(outcome, runId).toBe("completed");
    expect(JSON.stringify(proof ?? []), runId).not.toMatch(/"inventory","status":"(?!held)/);
    const text = new TextDecoder().decode(await client.artifacts.download(patch.artifact.sha256));
    changed[runId] = text.match(/(?<=^diff --git a\/)\S+/gm);
    expect(await auditRun(client, runId)).toEqual([]);
  }
  expect(changed).toEqual({ alone: ["b", "sum.js"], lead: ["a", "sum.js"], round: ["sum.js"] });
  expect(told).toEqual([expect.stringContaining("is gone"), expect.stringContaining("is gone")]);
  const seen = dataOf(await client.events("alone"), "tool.finished").find(({ observation }) =>
    observation.includes("deps:"),
  );
  expect(seen.observation).toMatch(/a \+ b;\n\.:\nb\ndeps\ngenerated\nsum.js\ntest\n\ndeps:\nid/);
  expect(dataOf(await client.events("round"), "validation.voided")).toHaveLength(1);
}, 120_000);

it("makes new checkouts on the volume with the fewest runs, once the others have one for each slot", async () => {
  const held = Array.from({ length: 6 }, () => hold(say("Done.")));
  const { client, executor, start } = await startServices({
    script: plays(Object.fromEntries(held.map((line, index) => [index, [line]]))),
    tools: files(),
    config: { repositories: { sums: { url: repository(PROJECT) } } },
  });
  await executor.stop();
  const volumes = [];
  for (const [index, line] of held.entries()) {
    if (index === 0 || index === 3) await start("executor", { ...ownDisk(), SURETY_SLOTS: "1" });
    const { runId } = await client.submit({ request: `Play ${index}.`, source: { repository: "sums" } });
    await line.reached;
    volumes.push(dataOf(await client.events(runId), "tool.started")[0].volume);
  }
  expect(volumes.map((volume) => volume === volumes[0])).toEqual([true, true, true, false, false, false]);
  for (const line of held) line.release();
});

it("tells the model when a lost checkout had changes that could not be kept", async () => {
  const look = hold(run("cat sum.js; ls"));
  const told = [];
  const { client, executor, start } = await startServices({
    script: [
      FIX,
      run("truncate -s 40M large; touch small"),
      look,
      ({ user }) => (told.push(user), say("Done.")),
    ],
    tools: [shell()],
    config: { repositories: { sums: repository(PROJECT) } },
  });
  await client.submit({ runId: "r1", request: "Go.", source: { repository: "sums" } });
  await look.reached;
  await start("executor", ownDisk());
  await executor.stop();
  look.release();

  await client.wait("r1");
  const { observation } = dataOf(await client.events("r1"), "tool.finished").find(({ observation }) =>
    observation.includes("a + b"),
  );
  expect(observation).not.toContain("small");
  expect(told).toEqual([expect.stringMatching(/Your latest changes are missing.*large/s)]);
}, 120_000);

it("sends each run's calls to the executor that has its checkout or its page", async () => {
  const page = defineTool({
    name: "page",
    description: "Keeps a page.",
    input: z.object({}),
    effect: "read",
    sticky: true,
    run: () => "open",
  });
  const steps = [
    call("page"),
    run("echo one > a"),
    call("page"),
    run("test -e a"),
    call("page"),
    say("Done."),
  ];
  const { client, start } = await startServices({
    script: steps,
    tools: [shell(), page],
    config: { repositories: { sums: repository(PROJECT) } },
  });
  const other = ownDisk();
  await start("executor", other);
  const runIds = ["r1", "r2", "r3", "r4"];
  await Promise.all(
    runIds.map((runId) => client.submit({ runId, request: "Go.", source: { repository: "sums" } })),
  );
  for (const runId of runIds) {
    expect((await client.wait(runId)).outcome).toBe("completed");
    const events = await client.events(runId);
    const tools = new Map(dataOf(events, "tool.requested").map(({ callId, tool }) => [callId, tool]));
    const workersOf = (isPage) =>
      new Set(
        dataOf(events, "tool.started").flatMap(({ callId, worker }) =>
          (tools.get(callId) === "page") === isPage ? worker : [],
        ),
      );
    expect([workersOf(true).size, workersOf(false).size]).toEqual([1, 1]);
    expect(dataOf(events, "checkout.lost")).toEqual([]);
  }
  expect(existsSync(join(other.places.dataDir, "folders/mirrors"))).toBe(true);
});

it("stores a long run's patches in space that grows with its work, and forks from them", async () => {
  const names = Array.from({ length: 12 }, (_, index) => `file-${index}`);
  const { client } = await startServices({
    script: [...names.map(grow), say("Done.")],
    tools: [shell()],
    config: { repositories: { sums: repository(PROJECT) } },
  });
  await client.submit({ runId: "long", request: "Go.", source: { repository: "sums" } });
  const { patch } = await client.wait("long");
  const events = await client.events("long");
  const sizes = dataOf(events, "tool.finished").map(
    ({ files, filesChange }) => (files ?? filesChange)?.patch.bytes ?? 0,
  );
  expect(sizes.reduce((sum, bytes) => sum + bytes)).toBe(patch.artifact.bytes);

  const at = events.findLast(({ data }) => data.filesChange).seq;
  const { runId } = await client.fork("long", { at, tools: "live" });
  expect((await client.wait(runId)).patch.artifact.sha256).toBe(patch.artifact.sha256);
});

it("keeps a workspace's runs on the volume with its folder, and waits for that until it is released", async () => {
  const { client, gateway, executor, start, databaseUrl } = await startServices({
    script: [run("echo run >> runs; wc -l < runs"), say("Done.")],
    tools: [shell()],
  });
  await client.workspaces.create("acme");
  const acme = createClient({ url: gateway.url, apiKey: "key", workspaceId: "acme" });
  async function countedBy(runId) {
    await acme.wait(runId);
    return dataOf(await acme.events(runId), "tool.finished")
      .find(({ facts }) => "exitCode" in facts)
      .observation.match(/\d+$/)[0];
  }
  const submit = async () => (await acme.submit({ request: "Go." })).runId;
  const counts = [await countedBy(await submit())];
  await start("executor", ownDisk());
  while (counts.length < 4) counts.push(await countedBy(await submit()));
  expect(counts).toEqual(["1", "2", "3", "4"]);

  await executor.stop();
  const runId = await submit();
  await eventually(async () => (await acme.get(runId)).waiting).toEqual([
    { for: "worker", description: expect.stringContaining("release-folder acme") },
  ]);
  expect((await surety(["workspaces", "release-folder", "acme", "--database-url", databaseUrl])).code).toBe(
    0,
  );
  expect(await countedBy(runId)).toBe("1");
});
