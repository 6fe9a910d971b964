import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect } from "vitest";
import { freshFolder } from "./fresh.ts";

// Each makes a new database, and starts the whole stack once or twice.
export const timeout = 180_000;

/** What the example prints with no model configured. It throws unless the example exits with 0. */
export async function example(name) {
  const env = { ...process.env, OPENAI_API_KEY: "", OPENAI_BASE_URL: "", DEMO_DIR: freshFolder() };
  const args = [`examples/${name}/run.mjs`, "--data-dir", freshFolder()];
  const { stdout, stderr } = await promisify(execFile)(process.execPath, args, { env });
  expect(stdout).toContain("the model is SCRIPTED");
  return stdout + stderr;
}
