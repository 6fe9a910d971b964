import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, it } from "vitest";
import { freshFolder } from "./support/fresh.ts";

// Each makes a new database, and starts the whole stack once or twice.
const timeout = 180_000;

/** What the example prints with no model configured. It throws unless the example exits with 0. */
async function example(name) {
  const env = { ...process.env, OPENAI_API_KEY: "", OPENAI_BASE_URL: "", DEMO_DIR: freshFolder() };
  const args = [`examples/${name}/run.mjs`, "--data-dir", freshFolder()];
  const { stdout, stderr } = await promisify(execFile)(process.execPath, args, { env });
  expect(stdout).toContain("the model is SCRIPTED");
  return stdout + stderr;
}

it("fix-issue is refused once, and then completes", { timeout }, async () => {
  const printed = await example("fix-issue");
  expect(printed).toMatch(/1 repair/);
  expect(printed).toContain("+  const share = Math.floor(cents / people);");
});

it("refund waits for approval across a restart, and pays once", { timeout }, async () => {
  expect(await example("refund")).toMatch(
    /paid: 0\. Restarting[\s\S]*Still waiting[\s\S]*completed \(checked\)\. Refunds paid: 1\./,
  );
});

it("lead replans once, and has both documents written", { timeout }, async () => {
  expect(await example("lead")).toMatch(/Task changes failed[\s\S]*New plan of 3 tasks/);
});
