import { join } from "node:path";
import { z } from "zod";
import { readPlainFile } from "../snapshot/disk.ts";

/** The checked code could have written these, so they are read with care. */
const Text = z.string().transform((text) => text.slice(0, 500));

/** `unfinished`: the runner knew of the test, and gave no verdict. */
const Status = z.enum(["passed", "failed", "skipped", "unfinished"]);

const Verdict = z.object({
  file: Text,
  /** Empty for the file as a whole, as when it can't be loaded. */
  name: Text,
  status: Status,
  /** The file whose code skipped it. */
  by: Text.optional(),
  /** A suite or a hook, which is reported only when it fails. */
  group: z.boolean().optional(),
});

const Line = z.union([
  Verdict,
  z.object({ runner: Text }),
  /** A test file that runs in a process of its own. */
  z.object({ watched: Text }),
  z.object({ file: Text, disarmed: z.string().regex(/^[\w.[]{1,40}$/) }),
  z.object({ file: Text, endedBy: Text }),
  z.object({ end: z.literal(true) }),
]);
export type Line = z.infer<typeof Line>;

export type Test = z.infer<typeof Verdict> & { runner: string };

/** What one start of one runner did. */
export type Report = {
  runner: string;
  hasEnded: boolean;
  tests: Test[];
  watched: string[];
  disarmed: { file: string; disarmed: string }[];
  endings: { file: string; endedBy: string }[];
};

/** A program with no runner. It has a control, and no tests to list. */
export const SCRIPT = "script";

/** Their names are unique, so a second verdict is a correction. Elsewhere it is another test. */
const NAMES_ARE_IDS = ["pytest", "unittest", "go"];

export function readReports(kit: string): Report[] {
  const reports: Report[] = [];
  for (;;) {
    const text = readPlainFile(Buffer.from(join(kit, `report-${reports.length}`)), 2 ** 28)?.toString();
    if (text === undefined) return reports;
    reports.push(reportOf(text.split("\n").flatMap(parse)));
  }
}

function parse(text: string): Line[] {
  try {
    return [Line.parse(JSON.parse(text))];
  } catch {
    // The last line is empty, or was cut off with its process.
    return [];
  }
}

export function reportOf(lines: Line[]): Report {
  const [first] = lines;
  const runner = first && "runner" in first ? first.runner : SCRIPT;
  const report: Report = {
    runner,
    hasEnded: runner === SCRIPT,
    tests: [],
    watched: [],
    disarmed: [],
    endings: [],
  };
  const tests = new Map<string, Test>();
  const namesakes = new Map<string, number>();
  for (const line of lines) {
    if ("end" in line) report.hasEnded = true;
    else if ("watched" in line) report.watched.push(line.watched);
    else if ("disarmed" in line) report.disarmed.push(line);
    else if ("endedBy" in line) report.endings.push(line);
    else if ("status" in line) {
      const key = keyOf({ ...line, runner });
      const count = NAMES_ARE_IDS.includes(runner) || line.name === "" ? 1 : (namesakes.get(key) ?? 0) + 1;
      namesakes.set(key, count);
      const test = { ...line, runner, name: count > 1 ? `${line.name} #${count}` : line.name };
      tests.set(keyOf(test), test);
    }
  }
  return { ...report, tests: [...tests.values()] };
}

export function keyOf({ runner, file, name }: Pick<Test, "runner" | "file" | "name">): string {
  return `${runner}\0${file}\0${name}`;
}

const WORST_FIRST = ["failed", "unfinished", "passed", "skipped"];

/** A test that several runners report has its worst verdict. */
export function testsIn(reports: Report[]): Map<string, Test> {
  const rank = (test: Test | undefined) => (test ? WORST_FIRST.indexOf(test.status) : Infinity);
  const tests = new Map<string, Test>();
  for (const test of reports.flatMap(({ runner, tests }) => (runner === SCRIPT ? [] : tests)))
    if (rank(test) < rank(tests.get(keyOf(test)))) tests.set(keyOf(test), test);
  return tests;
}
