import { readFile } from "node:fs/promises";
import { posix } from "node:path";
import type { RawPath } from "../snapshot/paths.ts";
import { type RunFiles, replaceFile } from "../volume.ts";
import { isNamedAsTest } from "./names.ts";

/** Which of the baseline's files are the tests' own, and not the product's. */
export type Suite = {
  /** Tests, the scripts that the checks run, and the helpers and data of both. */
  files: RawPath[];
  /** Folders that hold nothing else. What is added there is the tests' too. */
  folders: RawPath[];
  /** Those of the files that a check runs by name. */
  programs: RawPath[];
  /** For each check, its command with the scripts and recipes that it leads to. */
  commands: [command: string, expanded: string][];
};

export function saveSuite(files: RunFiles, suite: Suite): Promise<void> {
  return replaceFile(files.suite, JSON.stringify(suite));
}

export async function loadSuite(files: RunFiles): Promise<Suite> {
  return JSON.parse(await readFile(files.suite, "utf8"));
}

/** For old and new files alike. */
export function belongingTo(suite: Suite): (path: RawPath) => boolean {
  const [files, folders] = [new Set(suite.files), new Set(suite.folders)];
  return (path) => files.has(path) || folders.has(posix.dirname(path)) || isNamedAsTest(path);
}
