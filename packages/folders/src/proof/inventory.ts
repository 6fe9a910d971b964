import { keyOf, type Report, SCRIPT, type Test, testsIn } from "../runners/reports.ts";

/** A test that stands between the change and a pass. `what` continues a sentence that begins with its name. */
export type Fault = { test: Test; what: string };

export type Inventory = {
  /** The runners that were read test by test, before the change or after it. */
  runners: string[];
  /** Those that started, and were ended before they had reported. */
  cutShort: string[];
  faults: Fault[];
  passed: Test[];
  /** Those that had failed, or were in a file that could not be loaded. */
  fixed: Test[];
  /** Whether a test failed that need not pass. */
  hasExcusedFailure: boolean;
};

type Terms = { excused: string[]; changed: string[] };

export function titleOf({ runner, file, name }: Test): string {
  return [file, name].filter(Boolean).join(" > ") || runner;
}

/** A caller may write a test's name as pytest does. */
export function excusing(parts: string[]): (test: Test) => boolean {
  return (test) =>
    parts.some((part) => titleOf(test).includes(part) || `${test.file}::${test.name}`.includes(part));
}

const isSingle = ({ name, group }: Test) => name !== "" && !group;
const fileKey = (test: Test) => keyOf({ ...test, name: "" });

/** Every test that ran before still runs, and every test passes, unless it was skipped before or is excused. */
export function takeInventory(earlier: Report[], later: Report[], { excused, changed }: Terms): Inventory {
  const [before, now] = [testsIn(earlier), testsIn(later)];
  const isExcused = excusing(excused);
  const faults: Fault[] = [];
  const fixed: Test[] = [];
  const newcomers = new Map<string, Test[]>();
  // In a run that was stopped, the first test without a verdict is the one that hung.
  const hung = earlier.find(({ hasEnded }) => !hasEnded)?.tests.find(({ status }) => status === "unfinished");

  for (const [key, test] of now) {
    const old = before.get(key);
    const what = faultOf(test, old, changed);
    if (what) faults.push({ test, what });
    if (test.status !== "passed") continue;
    if (old && (old.status === "failed" || old === hung)) fixed.push(test);
    if (old || !isSingle(test)) continue;
    const inFile = newcomers.get(fileKey(test)) ?? [];
    newcomers.set(fileKey(test), inFile);
    inFile.push(test);
  }

  const gone = [...before].flatMap(([key, test]) =>
    now.has(key) || test.status === "skipped" || test.group ? [] : test,
  );
  for (const test of gone.filter(isSingle)) {
    // A name may hold a value, a time or an address. A new test in the same file may be the same one.
    const renamed = newcomers.get(fileKey(test))?.shift();
    if (!renamed) faults.push({ test, what: "ran before the change, and no longer does" });
    else if (test.status === "failed") fixed.push(renamed);
  }
  const files = [
    ...new Set([...[...now.values()].map(({ file }) => file), ...later.flatMap(({ watched }) => watched)]),
  ];
  for (const test of gone.filter((test) => !isSingle(test))) {
    const isLoaded = files.some((file) => file.includes(test.file));
    if (!isLoaded) faults.push({ test, what: "was run before the change, and now reports no test" });
    const isFirstTime =
      test.status === "failed" &&
      ![...before.values()].some((old) => isSingle(old) && old.file === test.file);
    for (const inFile of isFirstTime ? newcomers.values() : [])
      if (inFile[0]?.file.includes(test.file)) fixed.push(...inFile.splice(0));
  }

  const read = (reports: Report[]) => reports.flatMap(({ runner }) => (runner === SCRIPT ? [] : runner));
  return {
    runners: [...new Set(read([...earlier, ...later]))],
    cutShort: [
      ...new Set([
        ...read(later.filter(({ hasEnded }) => !hasEnded)),
        ...(read(later).length === 0 && before.size > 0 ? read(earlier) : []),
      ]),
    ],
    faults: faults.filter(({ test }) => !isExcused(test) && !isEchoOfOthers(test, now)),
    passed: [...now.values()].filter((test) => test.status === "passed"),
    fixed,
    hasExcusedFailure: faults.some(({ test }) => test.status === "failed" && isExcused(test)),
  };
}

function faultOf({ status, by }: Test, old: Test | undefined, changed: string[]): string | undefined {
  if (status === "failed")
    return old?.status === "passed" ? "passed before the change, and fails now" : "fails";
  if (status === "unfinished") return "did not run to its end";
  if (status === "passed" || old?.status === "skipped") return undefined;
  if (by && changed.includes(by)) return `is skipped, or marked as expected to fail, by ${by}`;
  // Where the baseline never got to a test, its skip is the test's own.
  return old && old.status !== "unfinished"
    ? "ran before the change, and is now skipped or expected to fail"
    : undefined;
}

/** Go fails a package with its tests. That says nothing more, and is excused with them. */
function isEchoOfOthers(test: Test, now: Map<string, Test>): boolean {
  if (test.name !== "" || test.status !== "failed") return false;
  return [...now.values()].some(
    (other) => other.file === test.file && isSingle(other) && other.status === "failed",
  );
}

const MAX_NAMED = 8;

export function describeFaults({ faults, cutShort }: Inventory): string[] {
  const more = faults.length - MAX_NAMED;
  return [
    ...cutShort.map((runner) => `${runner} was ended before it had reported all its tests`),
    ...faults.slice(0, MAX_NAMED).map(({ test, what }) => `${titleOf(test)} ${what}`),
    ...(more > 0 ? [`${more} more tests don't pass`] : []),
  ];
}
