import { readdirSync, realpathSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { SuretyError } from "#base";
import { MAX_ARTIFACT_BYTES, MAX_HELD_OUT_FILES } from "#contracts";
import { fileFailure, readNamedFile } from "./files.ts";

export type HeldOutContent = { path: string; content: Uint8Array };

const LEFTOVERS = new Set([".git", ".DS_Store", "__pycache__", ".pytest_cache"]);

/** The files below `dir`, each by the path that it will have in the run's folder. */
export function readHeldOut(dir: string): HeldOutContent[] {
  const paths: string[] = [];
  function walk(folder: string): void {
    for (const name of readdirSync(join(dir, folder)).sort()) {
      const path = join(folder, name);
      if (LEFTOVERS.has(name)) continue;
      if (statSync(join(dir, path)).isDirectory()) walk(path);
      else if (paths.push(path) > MAX_HELD_OUT_FILES)
        throw refusal(`${dir} has more than ${MAX_HELD_OUT_FILES} files. Keep only the tests in it`);
    }
  }
  try {
    walk("");
  } catch (error) {
    fileFailure("read", dir)(error);
  }
  if (paths.length === 0) throw refusal(`${dir} has no files. Put the tests in it, as test/more.test.js`);
  return paths.map((path) => ({ path, content: readNamedFile(join(dir, path), MAX_ARTIFACT_BYTES) }));
}

export function requireOutside(dir: string, runFolder: string): void {
  if (/^\.\.(\/|$)/.test(relative(realpathSync(runFolder), realpathSync(dir)))) return;
  throw refusal(`${dir} is inside ${runFolder}, where the agent could read it. Move it out of that folder`);
}

function refusal(problem: string): SuretyError {
  return new SuretyError("invalid_input", `--held-out: ${problem}.`);
}
