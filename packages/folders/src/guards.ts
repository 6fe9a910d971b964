import { posix } from "node:path";
import { matcher } from "#base";
import type { Guard } from "#contracts";
import type { Change } from "./changes.ts";
import { foldersOf, isInstalled, type RawPath, readable } from "./snapshot/paths.ts";
import type { Snapshot } from "./snapshot/snapshot.ts";
import { isReport } from "./suite/names.ts";
import { mayAddTo, TEST_SETUP } from "./test-files.ts";

/** Symlinks can form a cycle, which gives a file endless names. */
const MAX_NAMES = 64;
const CODE = {
  node: /\.[cm]?[jt]sx?$/,
  python: /\.py$/,
  other: /\.(sh|rb|php|go|rs|java|kt|cs|swift|snap)$/,
};
const isSetup = matcher(TEST_SETUP);

export type TestChanges = {
  /** The changed files of the suite. */
  touched: ReadonlySet<RawPath>;
  /** Those that still have all that they had. */
  grown: ReadonlySet<RawPath>;
  /** Manifests with new scripts or tools, which the checks also run without. */
  extended: ReadonlySet<RawPath>;
};

/** `byChecks` holds the changes that the agent didn't make itself. `tests` is given with a clean room. */
type Background = { baseline: Snapshot; byChecks: ReadonlySet<Change>; tests?: TestChanges };

/** The changes that break a guard. */
export function violationsOf(guard: Guard, changes: Change[], background: Background): Change[] {
  const { baseline, byChecks } = background;
  const matches = matcher(guard.globs);
  if (guard.kind === "writeScope") {
    return changes.filter((change) => !change.ignored && !byChecks.has(change) && !matches(change.name));
  }
  const own = [...baseline.entries].flatMap(([path, { ignored }]) => (ignored ? [] : path));
  const ownFolders = new Set([".", ...own.flatMap(foldersOf)]);
  // Checks run the agent's code. It must not get to rewrite a test, or plant a config, by way of them.
  const isPlanted = ({ path, name, before, after }: Change) =>
    !before && (isSetup(name) || after?.tests?.governs) && ownFolders.has(posix.dirname(path));
  const isExcused = (change: Change) =>
    byChecks.has(change) &&
    guard.source !== "runtime" &&
    (change.ignored || !change.before) &&
    !isPlanted(change);

  const ofTests = guard.kind === "protectExisting";
  const scripts = new Set(
    ofTests ? [...baseline.entries.values()].flatMap(({ tests }) => tests?.runs ?? []) : [],
  );
  const tests = guard.cleanRoom ? background.tests : undefined;
  const isCovered = (path: RawPath) =>
    scripts.has(path) || matches(readable(path)) || (ofTests && !!tests?.touched.has(path));
  const isHarmless = ({ path, name, before, after, ignored }: Change) =>
    ignored ||
    isReport(path) ||
    (ofTests && tests?.extended.has(path)) ||
    (tests?.grown.has(path) && (ofTests ? !before?.tests && !after?.tests : mayAddTo(guard, name)));
  const namesOf = namesThroughLinks(baseline);
  const oldTests = ofTests ? own.filter(isCovered) : [];
  return changes
    .filter((change) => !(guard.cleanRoom && isHarmless(change)))
    .filter((change) => !isExcused(change) && namesOf(change.path).some(isCovered))
    .filter((change) =>
      ofTests ? bearsOnTests(change, oldTests) : guard.source !== "agent" || !cameWithPackage(change),
    );
}

function bearsOnTests({ path, before, after, ignored }: Change, oldTests: RawPath[]): boolean {
  if (!before) {
    const language = after?.tests?.governs;
    const folder = path.slice(0, path.lastIndexOf("/") + 1);
    const isGoverned = (test: RawPath) =>
      language && test.startsWith(folder) && CODE[language].test(test) && !/\.config\.\w+$/.test(test);
    return oldTests.some(isGoverned);
  }
  if (before.tests && after?.tests) return before.tests.hash !== after.tests.hash;
  // Reports and logs such as test-results/junit.xml change whenever the agent runs the tests.
  return !ignored || isInstalled(path) || Object.values(CODE).some((form) => form.test(path));
}

/** Published packages often hold their own test settings, which nothing here obeys. */
function cameWithPackage({ name, before, ignored }: Change): boolean {
  const home = /^.*?(node_modules|site-packages)\/[^./][^/]*(?=\/)/s.exec(name)?.[0];
  return !before && ignored && home !== undefined && isSetup(name) && !isSetup(home);
}

/** A protected symlink protects what it points at, so a file is judged under every name that leads to it. */
function namesThroughLinks({ entries }: Snapshot): (path: RawPath) => RawPath[] {
  const linksTo = new Map<RawPath, RawPath[]>();
  for (const [path, { link }] of entries) {
    if (link === undefined || posix.isAbsolute(link)) continue;
    const target = posix.join(path, "..", link, ".").replace(/\/$/, "");
    linksTo.set(target, [...(linksTo.get(target) ?? []), path]);
  }
  return (path) => {
    const names = new Set([path]);
    for (const name of names) {
      if (names.size >= MAX_NAMES) break;
      for (const target of [...foldersOf(name), name]) {
        for (const link of linksTo.get(target) ?? []) names.add(link + name.slice(target.length));
      }
    }
    return [...names];
  };
}
