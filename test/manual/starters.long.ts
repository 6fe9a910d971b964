import { execFile } from "node:child_process";
import { readdirSync } from "node:fs";
import { promisify } from "node:util";
import { expect, it } from "vitest";
import { freshFolder, writeFolder } from "../support/fresh.ts";
import { INHERITED, surety } from "../support/stack.ts";

it.for(readdirSync("starters"))(
  "`surety init %s` passes its test in an empty folder",
  { timeout: 180_000 },
  async (name) => {
    const cwd = freshFolder();
    expect(await surety(["init", name], { cwd })).toMatchObject({ code: 0 });
    const args = ["--test", "--test-reporter=tap", "agent.test.mjs"];
    const { stdout } = await promisify(execFile)(process.execPath, args, { cwd, env: INHERITED });
    expect(stdout).toContain("# pass 1");
  },
);

it("writes nothing where one of a starting point's names is taken", async () => {
  const cwd = writeFolder(freshFolder(), { "server.mjs": "// mine" });
  const { code, stderr } = await surety(["init", "chat"], { cwd });
  expect([code, stderr]).toEqual([2, expect.stringMatching(/has server.mjs already. Name another folder/)]);
  expect(readdirSync(cwd)).toEqual(["server.mjs"]);
});
