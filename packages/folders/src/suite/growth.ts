import type { RawPath } from "../snapshot/paths.ts";

/** A new case often needs another import, and a formatter may then reorder them or change quotes and commas. */
const INCIDENTAL =
  /^[ \t]*(import [^\n{(]*(\{[^}]{0,2000}\}|\([^)]{0,2000}\))?.*|from \S+ import (\([^)]{0,2000}\)|.*)|use [^;]{0,2000};|(const|let|var) [^=]{0,2000}= require\(.*|(\/\/|# ).*)/gm;
const PLANNED_COUNT = /\b(1\.\.|plan\(|assertions\(|tests => )\d+/g;
const TOKEN = /\w+|[^\s\w"'`,;()]/g;
/** With these a conftest.py decides what runs and what passes, in every later run too. */
const PYTEST_HOOK = /\bpytest_\w+|\bcollect_ignore/g;

/** Whether a test file still has all that it had, in order. What was put in between runs as a test of its own. */
export function onlyGrows(path: RawPath, before: string, after: string): boolean {
  const hooksIn = (text: string) => text.match(PYTEST_HOOK)?.length ?? 0;
  if (path.endsWith("conftest.py") && hooksIn(after) > hooksIn(before)) return false;
  const tokensIn = (text: string) =>
    text.replaceAll(INCIDENTAL, "").replaceAll(PLANNED_COUNT, "").match(TOKEN) ?? [];
  const old = tokensIn(before);
  let found = 0;
  for (const token of tokensIn(after)) if (token === old[found]) found += 1;
  return found === old.length;
}
