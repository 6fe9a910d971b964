import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { call, hold, say, startScriptedModel } from "../../packages/testing/src/index.ts";
import { BUGGY, FIX, LOOK, TESTS } from "../support/bug.ts";
import { freshFolder, writeFolder } from "../support/fresh.ts";
import { startDev, surety } from "../support/stack.ts";
import { repository } from "../support/world.ts";

const FIXING = [LOOK, FIX, call("shell", { command: "printf '\\0\\1' > logo.bin" }), say("Fixed the sign.")];
const never = hold(say("Never."));
const read = (...path) => readFileSync(join(...path), "latin1");

let model;
let dev;
let out;
beforeAll(async () => {
  model = await startScriptedModel(({ user, step }) => (user.includes("Hang.") ? never : FIXING[step]));
  dev = await startDev({
    dir: repository(BUGGY),
    env: { OPENAI_BASE_URL: model.url, SURETY_MODEL_PRICES: "1.25/10" },
  });
  out = freshFolder();
}, 60_000);
afterAll(() => Promise.all([dev.stop(), model.close()]));

it("leaves a patch that applies to a fresh clone, and a summary", async () => {
  const heldOut = writeFolder(freshFolder(), { "test/more.txt": "more" });
  const terms = ["--check", TESTS, "--fails-first", "--held-out", heldOut, "--timeout", "10m"];
  const files = ["--patch", join(out, "fix.patch"), "--summary", join(out, "proof.md")];
  const { code } = await dev.cli("run", "Fix it.", ...terms, ...files);
  expect(code).toBe(0);
  expect(read(out, "proof.md")).toMatch(/Surety: completed.*check-1 ` passed.*Fixed the sign/s);

  const clone = repository(BUGGY);
  execFileSync("git", ["apply", join(out, "fix.patch")], { cwd: clone });
  expect([read(clone, "src/sum.sh"), read(clone, "logo.bin")]).toEqual(["echo $(($1 + $2))\n", "\0\x01"]);
});

it("runs an export's checks again on a copy of another folder", async () => {
  const [{ runId }] = JSON.parse((await dev.cli("runs", "--outcome", "completed", "--json")).stdout).runs;
  const file = join(out, "run.jsonl");
  await dev.cli("export", runId, "-o", file);
  const rerunOn = (dir) => surety(["verify", file, "--rerun", dir]);

  const clone = repository(BUGGY);
  expect(await rerunOn(clone)).toEqual({
    code: 0,
    stderr: "",
    stdout: expect.stringContaining("Reproduced"),
  });
  expect(read(clone, "src/sum.sh")).toBe(BUGGY["src/sum.sh"]);
  const stricter = repository({ ...BUGGY, "test/sum.test.sh": "exit 1\n" });
  expect(await rerunOn(stricter)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("Not reproduced"),
  });
  const other = repository({ ...BUGGY, "src/sum.sh": "echo 0\n" });
  expect(await rerunOn(other)).toMatchObject({ code: 2, stderr: expect.stringContaining("doesn't apply") });
});

it("stops at --timeout, and writes no patch", async () => {
  const patch = join(out, "late.patch");
  const { code, stdout, stderr } = await dev.cli("run", "Hang.", "--timeout", "1s", "--patch", patch);

  expect([code, existsSync(patch)]).toEqual([1, false]);
  expect(stdout).toContain("(deadline)");
  expect(stderr).toContain("was not written, because the run did not complete");
});

it("stops at --max-cost", async () => {
  const { code, stdout } = await dev.cli("run", "Fix it.", "--max-cost", "0.0001");
  expect([code, stdout]).toEqual([1, expect.stringContaining("(max_cost)")]);
});

it.each([
  [["--held-out", "test"], "where the agent could read it"],
  [["--patch", "missing/fix.patch"], "Can't write missing/fix.patch"],
  [["--max-cost", "2,50"], "with a point for decimals"],
])("refuses %j before any model is asked", async (flags, cause) => {
  const asked = model.requests.length;
  expect(await dev.cli("run", "Fix it.", ...flags)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(cause),
  });
  expect(model.requests).toHaveLength(asked);
});
