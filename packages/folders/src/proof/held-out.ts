import { posix } from "node:path";
import type { LayerResult } from "#contracts";
import { type Report, type Test, testsIn } from "../runners/reports.ts";
import { foldersOf, readable } from "../snapshot/paths.ts";
import { wordsOf } from "../suite/commands.ts";
import type { Site } from "./site.ts";

/** All the shell that the check leads to. */
function shellOf({ suite, command }: Site): string {
  return suite?.commands.find(([check]) => check === command)?.[1] ?? command;
}

/** Whether the check names a new file, or a new folder that holds it, and so can't run without it. */
export function needs(site: Site, path: string): boolean {
  if (site.baseline.entries.has(path)) return false;
  const words = wordsOf(shellOf(site)).map((word) =>
    posix.normalize(word).replace(/(::.*|\/|\/[^/]*\*.*)$/, ""),
  );
  const isNamed = (name: string) =>
    words.some(
      (word) =>
        `/${word}`.endsWith(`/${readable(name)}`) ||
        (name === path && `/${readable(name)}`.endsWith(`/${word}`)),
    );
  const isNew = (folder: string) =>
    ![...site.baseline.entries.keys()].some((old) => old.startsWith(`${folder}/`));
  return isNamed(path) || foldersOf(path).some((folder) => isNamed(folder) && isNew(folder));
}

/** Such a check has the held-out files in every run, so the agent sees none of its output. */
export function isSealed(site: Site): boolean {
  return site.heldOut.some(({ path }) => needs(site, path));
}

/** The tests that came with the held-out files, by what ran with them and without. */
export function heldOutTests({ heldOut }: Site, without: Report[], withThem: Report[]): Test[] {
  const known = testsIn(without);
  const paths = new Set(heldOut.map(({ path }) => readable(path)));
  return [...testsIn(withThem)].flatMap(([key, test]) =>
    !known.has(key) || paths.has(test.file) ? test : [],
  );
}

/** Counts are all that the agent learns. */
export function heldOutLayer(
  tests: Test[],
  { changed, excused }: { changed: string[]; excused: (test: Test) => boolean },
): LayerResult {
  const counts = ({ status, by = "" }: Test) => status !== "skipped" || changed.includes(by);
  const singles = tests.filter(
    (test) => test.name !== "" || !tests.some(({ file, name }) => file === test.file && name !== ""),
  );
  const ran = singles.filter((test) => counts(test) && !excused(test));
  const failed = ran.filter(({ status }) => status !== "passed").length;
  const all = `${ran.length} held-out ${ran.length === 1 ? "test" : "tests"}`;
  if (failed > 0) return { layer: "heldOut", status: "failed", detail: `${failed} of ${all} failed` };
  return ran.length > 0
    ? { layer: "heldOut", status: "held", detail: `${all} passed` }
    : { layer: "heldOut", status: "not_applied", detail: "the check ran none of the held-out tests" };
}
