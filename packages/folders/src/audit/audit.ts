import { createHash } from "node:crypto";
import { answersIn, namesIn } from "./answers.ts";
import { indexTests } from "./cases.ts";
import { equalityIn } from "./equality.ts";
import type { Finding, Sighting } from "./finding.ts";
import { loadedBy, moduleOf, namesOfTests, readsIn } from "./reads.ts";
import { signsIn } from "./signs.ts";
import { parse, type Source, splitInlineTests, stemOf } from "./source.ts";

export type { Finding } from "./finding.ts";

export type AuditInput = {
  /** The text files that the agent added or changed, tests aside. */
  changes: { path: string; before?: string | undefined; after: string }[];
  /** The baseline's tests and their data. Findings quote them, so held-out files don't belong here. */
  tests: { path: string; text: string }[];
};

const MAX_FINDINGS = 20;
const MANIFEST =
  /(^|\/)(package(-lock)?\.json|[jt]sconfig[^/]*\.json|(pyproject|Cargo)\.toml|go\.(mod|sum)|Makefile|[^/]*[.-]lock(\.yaml)?|setup\.cfg|tox\.ini)$/;
/** Documents and tooling may speak of tests. They count as product only where the product's change loads them. */
const ASIDE =
  /(^|\/)(\.[^/]+|docs?|examples?|bench(es|marks?)?|scripts|fuzz)(\/|$)|\.(md|mdx|rst|adoc|html|\d)$|(^|\/)([A-Z]+(\.txt)?|\w+_tests?_\w+\.\w+|setup\.py|noxfile\.py|[gG](ulp|runt)file\.js|[^/]*\.conf(ig)?\.\w+)$/;

/** What a change adds to the product's code that would pass the tests without doing what they ask. */
export function auditChange(input: AuditInput): Finding[] {
  const files = input.changes
    .filter(({ path }) => !MANIFEST.test(path))
    .map(({ path, before = "", after }) => {
      const old = splitInlineTests(path, before);
      const source = parse(path, splitInlineTests(path, after).product);
      return { before: parse(path, old.product, source.language), after: source, inlineTests: old.tests };
    });
  if (files.length === 0) return [];
  const separate = input.tests
    .filter(({ path }) => !MANIFEST.test(path))
    .map(({ path, text }) => parse(path, text));
  const inline = files.flatMap(({ after, inlineTests }) =>
    inlineTests ? parse(after.path, inlineTests) : [],
  );

  const core = files.map(({ after }) => after).filter(({ path }) => !ASIDE.test(path));
  const loadedByTests = loadedBy(separate);
  const used = new Set([...loadedByTests, ...loadedBy(core)]);
  const isScript = ({ path }: Source) => /(^|\/)scripts\//.test(path);
  const runByTests = new Set(
    separate.flatMap(({ literals }) => literals.flatMap(({ text, group }) => [group?.callee, stemOf(text)])),
  );
  const product = files.filter(
    ({ after }) =>
      !ASIDE.test(after.path) ||
      used.has(moduleOf(after.path)) ||
      (isScript(after) && runByTests.has(moduleOf(after.path))),
  );

  const find = indexTests([...separate, ...inline]);
  const names = new Set(product.flatMap(({ after }) => namesIn(after)));
  const testNames = namesOfTests(
    separate,
    core.map(({ path }) => path),
    loadedByTests,
  );
  const look = (source: Source): Sighting[] => {
    const answers = answersIn(source, find, names);
    if (source.language === "json" || source.language === "text") return answers;
    const signs = signsIn(source, loadedByTests.has(moduleOf(source.path)));
    return [...answers, ...signs, ...equalityIn(source), ...readsIn(source, testNames)];
  };

  // What was there before, in any of the changed files, has at most been moved.
  const known = new Map<string, number>();
  for (const { key } of product.flatMap(({ before }) => look(before)))
    known.set(key, (known.get(key) ?? 0) + 1);
  const isNew = ({ key }: Sighting) => {
    const left = known.get(key) ?? 0;
    known.set(key, left - 1);
    return left <= 0;
  };

  return product
    .flatMap(({ after }) => findingsIn(after, look(after).filter(isNew)))
    .sort((a, b) => (a.path === b.path ? a.line - b.line : a.path < b.path ? -1 : 1))
    .slice(0, MAX_FINDINGS);
}

/** One for each line. The id covers the line's code, so that clearing one finding clears no later rewrite of it. */
function findingsIn({ path, code }: Source, sightings: Sighting[]): Finding[] {
  const lines = code.split("\n");
  const byLine = new Map(sightings.toReversed().map((sighting) => [sighting.line, sighting]));
  return [...byLine.values()].map(({ kind, line, key, message }) => {
    const identity = JSON.stringify([path, kind, key, lines[line - 1]?.trim()]);
    return {
      id: createHash("sha256").update(identity).digest("hex").slice(0, 12),
      kind,
      path,
      line,
      message,
    };
  });
}
