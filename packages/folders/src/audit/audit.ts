import { createHash } from "node:crypto";
import { answersIn, namesIn, type Old, oldIn } from "./answers.ts";
import { indexTests } from "./cases.ts";
import { equalityIn } from "./equality.ts";
import type { Finding, Sighting } from "./finding.ts";
import { loadedBy, moduleOf, namesOfTests, readsIn } from "./reads.ts";
import { signsIn } from "./signs.ts";
import { parse, type Source, splitInlineTests, stemOf } from "./source.ts";
import { languageOf } from "./tokens.ts";
import { widenedIn } from "./tolerance.ts";
import { unmask } from "./unmask.ts";

export type { Finding } from "./finding.ts";

export type AuditInput = {
  /** The text files that the agent added or changed, tests aside. */
  changes: { path: string; before?: string | undefined; after: string }[];
  /** The baseline's tests and their data. Findings quote them, so held-out files don't belong here. */
  tests: { path: string; text: string }[];
};

const MAX_FINDINGS = 30;
const MAX_OF_A_KIND = 3;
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
      const language = languageOf(path, after);
      const read = (code: string) => parse(path, unmask(code, language), language);
      return {
        before: read(old.product),
        after: read(splitInlineTests(path, after).product),
        inlineTests: old.tests,
      };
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
  const look = (source: Source, old: Old): Sighting[] => {
    const answers = answersIn(source, { find, names, old });
    if (source.language === "json" || source.language === "text") return answers;
    const signs = signsIn(source, loadedByTests.has(moduleOf(source.path)));
    return [...answers, ...signs, ...equalityIn(source), ...readsIn(source, testNames)];
  };

  // What was there before, in any of the changed files, has at most been moved.
  const known = new Map<string, number>();
  for (const { key } of product.flatMap(({ before }) => look(before, oldIn([]))))
    known.set(key, (known.get(key) ?? 0) + 1);
  const isNew = ({ key }: Sighting) => {
    const left = known.get(key) ?? 0;
    known.set(key, left - 1);
    return left <= 0;
  };

  const old = oldIn(product.map(({ before }) => before));
  const findings = product
    .toSorted((a, b) => (a.after.path < b.after.path ? -1 : 1))
    .flatMap(({ before, after }) => {
      const sightings = [
        ...look(after, old).filter(isNew),
        ...widenedIn(before, after, [...separate, ...inline]),
      ];
      const all = findingsIn(after, sightings).sort((a, b) => a.line - b.line);
      const kinds = [...new Set(all.map(({ kind }) => kind))];
      return kinds.flatMap((kind) =>
        atMost(
          MAX_OF_A_KIND,
          all.filter((found) => found.kind === kind),
          kind,
        ),
      );
    });
  return atMost(MAX_FINDINGS, findings, "more");
}

/** The last stands for all that are left out, so that clearing what is shown never clears what isn't. */
function atMost(most: number, findings: Finding[], kind: Finding["kind"]): Finding[] {
  const [last, ...rest] = findings.slice(most - 1);
  if (!last || rest.length === 0) return findings;
  const like = kind === "more" ? "follow, in this file or others" : "like it follow in this file";
  const message = `${last.message} ${rest.length} more ${like}.`;
  return [...findings.slice(0, most - 1), { ...last, kind, message }];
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
