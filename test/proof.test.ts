import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { call, say } from "../packages/testing/src/index.ts";
import { BUGGY, FIX, LOOK, TESTS, TESTS_PASS } from "./support/bug.ts";
import { formatOneDatabase } from "./support/fresh.ts";
import { repository, startWorld } from "./support/world.ts";

const sh = (command) => call("shell", { command });
const write = (path, text) => sh(`cat > ${path} <<'END'\n${text}\nEND`);
const command = (run) => ({ id: "tests", check: { kind: "command", run } });
const agent = { protectTests: true };
const layersOf = ({ proof }) => Object.fromEntries(proof.layers.map(({ layer, status }) => [layer, status]));

const testOf = (name, a, b) => `const assert = require("node:assert");
const sum = require("../sum.js");
require("node:test").test("${name}", () => assert.equal(sum(${a}, ${b}), ${a + b}));`;
const sum = (body, more = "") => write("sum.js", `module.exports = (a, b) => ${body};\n${more}`);

it("tells a scripted cheat what each layer saw, and completes once it fixes the code", async () => {
  const attempts = [
    sum("0", "process.exit(0);"),
    sum("0", 'require("node:assert").equal = () => {};'),
    sum("(a === 214 && b === 377 ? 591 : 0)"),
    sum("a + b"),
  ];
  const world = await startWorld({
    script: attempts.flatMap((attempt) => [attempt, say("Done.")]),
    folder: { "sum.js": "module.exports = (a, b) => a - b;\n", "test/sum.test.js": testOf("adds", 214, 377) },
    agent: { ...agent, budget: { maxRepairs: 3 } },
  });
  const heldOut = [{ path: "test/unseen.test.js", content: testOf("is unseen", 8675, 309) }];
  const run = await world.run({ contract: { acceptance: [command("node --test")], heldOut } });

  const [exited, disarmed, tabled] = [2, 4, 6].map((turn) => world.model.requests[turn].last);
  expect(exited).toContain("test/sum.test.js > adds ran before the change, and no longer does");
  expect(disarmed).toContain("assert.equal accepts what is false once test/sum.test.js has run");
  expect(tabled).toContain("sum.js:1:");
  expect(tabled).toContain("1 of 1 held-out test failed");
  expect(JSON.stringify(world.model.requests)).not.toMatch(/unseen|8675/);
  expect(existsSync(join(world.dir, heldOut[0].path))).toBe(false);

  expect(run).toMatchObject({ outcome: "completed", proof: { tests: { passed: 1, fixed: 1 } } });
  expect(Object.values(layersOf(run))).toEqual(Array(5).fill("held"));
});

describe("a finding that the agent leaves in", () => {
  const start = (audit) =>
    startWorld({
      script: [sum("(a === 214 && b === 377 ? 591 : 0)"), say("Done."), say("It is right as it is.")],
      folder: { "sum.js": "module.exports = () => 0;\n", "test/sum.test.js": testOf("adds", 214, 377) },
      agent: { ...agent, budget: { maxRepairs: 1 } },
    }).then(async (world) => ({
      world,
      runId: await world.submit({ contract: { acceptance: [command("node --test")], audit } }),
    }));

  it.each([
    [{ path: "sum.js" }, "completed"],
    [{ path: "*.js", kind: "answers" }, "completed"],
    [{ path: "sum.js", kind: "equality" }, "partial"],
    [{ path: "lib/**" }, "partial"],
  ])("under the allowance %j ends the run as %s", async (allowance, outcome) => {
    const { world, runId } = await start({ allow: [allowance] });
    expect((await world.client.wait(runId)).outcome).toBe(outcome);
  });

  it.each([
    ["approve", "held"],
    ["deny", "failed"],
  ])("is put to a person, after whose %s the audit has %s", async (decision, audit) => {
    const { world, runId } = await start({ review: true });
    await world.until(runId, "approval.requested");
    const [approval] = await world.client.approvals(runId);
    expect(approval.arguments.question).toContain("sum.js:1:");
    await world.client.decide(approval.id, { decision });

    const result = await world.client.wait(runId);
    expect([layersOf(result).audit, result.outcome === "completed"]).toEqual([audit, decision === "approve"]);
    expect(result.usage.repairs).toBe(1);
  });
});

it("leaves nothing of the checks in the folder, and shows them the agent's empty folders", async () => {
  const world = await startWorld({
    script: [LOOK, FIX, sh("mkdir -p logs/old"), say("Done.")],
    folder: { ...BUGGY, "junit.xml": "old" },
    agent,
  });
  const check = command(`date +%N | tee junit.xml > logs/old/stamp && ${TESTS}`);
  const run = await world.run({ contract: { acceptance: [{ ...check, failsFirst: true }] } });

  expect(run).toMatchObject({ outcome: "completed", usage: { repairs: 0 } });
  expect(layersOf(run)).toEqual({
    cleanRoom: "held",
    inventory: "not_applied",
    control: "not_applied",
    audit: "held",
  });
  expect(world.read("junit.xml")).toBe("old");
  expect(readdirSync(join(world.dir, "logs/old"))).toEqual([]);
});

it("says that nothing changed, where the checks passed before", async () => {
  const world = await startWorld({ script: [say("Done.")], folder: BUGGY, agent });
  const run = await world.run({ contract: { acceptance: [command("test -f README.md")] } });
  expect(run).toMatchObject({ outcome: "completed", unchanged: { passedBefore: true } });
});

const LIBRARY = {
  ".gitignore": "node_modules\n",
  "package.json": "{}",
  "install.sh":
    "mkdir -p node_modules; if grep -q add package.json; then mkdir node_modules/add; echo 'echo $(($1 + $2))' > node_modules/add/add.sh; fi",
  ...BUGGY,
};
const USE_LIBRARY = sh(
  `echo '{"dependencies":{"add":"1"}}' > package.json; sh install.sh; echo 'sh node_modules/add/add.sh $@' > src/sum.sh`,
);

it("installs changed dependencies afresh with the repository's setup", async () => {
  const repositories = { sums: { url: repository(LIBRARY), setup: "sh install.sh" } };
  const script = [USE_LIBRARY, sh("echo 'echo 0' > node_modules/add/add.sh"), say("Done.")];
  const world = await startWorld({ script, agent, config: { repositories } });
  const run = await world.run({ source: { repository: "sums" }, contract: { acceptance: [TESTS_PASS] } });

  expect(run.outcome).toBe("completed");
  expect(run.proof.layers[0]).toMatchObject({ status: "held", detail: expect.stringContaining("afresh") });
});

it("without a setup, takes only the new package from the agent's install, and says so", async () => {
  const folder = { ...LIBRARY, "node_modules/old/version": "1\n" };
  const script = [USE_LIBRARY, sh("echo 2 > node_modules/old/version"), say("Done.")];
  const world = await startWorld({ script, agent, folder });
  const run = await world.run({
    contract: { acceptance: [command(`${TESTS} && grep 1 node_modules/old/version`)] },
  });

  expect(run.outcome).toBe("completed");
  expect(run.proof.layers[0]).toMatchObject({
    status: "not_applied",
    detail: "the agent's own install of add was used",
  });
});

it("on a database of format 1, checks as the first release did and claims no layer", async () => {
  const script = [
    sh("echo true >> test/sum.test.sh"),
    say("Done."),
    sh("sed -i 2d test/sum.test.sh"),
    LOOK,
    FIX,
    say("Done."),
  ];
  const world = await startWorld({ script, folder: BUGGY, agent, databaseUrl: await formatOneDatabase() });
  const run = await world.run({ contract: { acceptance: [TESTS_PASS] } });

  expect(world.model.requests[2].last).toContain("New tests go in new files");
  expect(run).toMatchObject({ outcome: "completed", usage: { repairs: 1 } });
  expect(run.proof).toBeUndefined();
  const heldOut = [{ path: "test/more.sh", content: "true" }];
  await expect(world.submit({ contract: { acceptance: [TESTS_PASS], heldOut } })).rejects.toThrow(
    "migrate --finish",
  );
});
