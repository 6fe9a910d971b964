import { randomBytes } from "node:crypto";
import { keyOf, type Report, SCRIPT, type Test } from "../runners/reports.ts";
import { withShellControls } from "../runners/shell.ts";
import { readPlainFile } from "../snapshot/disk.ts";
import { locate } from "../snapshot/paths.ts";
import { isShell } from "../suite/names.ts";
import type { Site } from "./site.ts";
import { runTrial, type Setting, type Trial } from "./trial.ts";

/** A failing control stops `a && b` at `a`, so the check runs again for each further runner. The last run fails none. */
const MAX_TRIALS = 4;
const NEVER = 2 ** 30;
const PLANTED_BY_FILE = ["vitest", "jest", "mocha", "pytest", "unittest", "go", "cargo"];
const PREAMBLE = /^(\s*(cd|set|export|source|\.|rm|mkdir)\s[^;\n]*[;\n])+/;

/** A test file that is to report a failed control. */
type Place = Pick<Test, "runner" | "file">;

/** `isAbsence`: a control did not show, which is also what a file that crashes gives. */
export type Fault = { seen: string; hint?: string; isAbsence?: boolean; file?: string };

export type Control = {
  trials: Trial[];
  /** What they reported besides the controls. */
  reports: Report[];
  /** How many files had a control that failed, as it should. */
  failed: number;
  faults: Fault[];
};

const idOf = (place: Place) => keyOf({ ...place, name: "" });

/** Shows that the check can still fail. `plain` is its run without controls. Undefined if none can be planted. */
export async function runControl(
  site: Site,
  setting: Setting,
  plain: Report[],
): Promise<Control | undefined> {
  const places = placesIn(plain);
  const scripts = withShellControls(shellScriptsOf(site, setting));
  if (places.length === 0 && scripts.length === 0) return undefined;
  const name = `test_${randomBytes(8).toString("hex")}`;
  const files: Record<string, string[]> = {};
  for (const { runner, file } of places) (files[runner] ??= []).push(file);
  const isControl = (test: Test) => test.name.includes(name);
  const hasFailed = (test: Test) => isControl(test) && test.status === "failed";

  const trials: Trial[] = [];
  const controls: Test[] = [];
  let from = 0;
  for (;;) {
    const placed = [...setting.placed, ...scripts];
    const trial = await runTrial(site, { ...setting, placed, control: { name, from, files } });
    const own = trial.reports.flatMap(({ tests }) => tests.filter(isControl));
    trials.push(trial);
    controls.push(...own);
    const seen = new Set(controls.map(idOf));
    const isDone = places.every((place) => seen.has(idOf(place))) && scripts.length < 2;
    if (isDone || from === NEVER || !own.some(hasFailed) || trial.exitCode === undefined) break;
    from = trials.length + 1 < MAX_TRIALS ? trial.reports.length : NEVER;
  }

  const expected = from === NEVER ? places.filter(({ runner }) => runner === SCRIPT) : places;
  return {
    trials,
    reports: trials
      .flatMap(({ reports }) => reports)
      .map((report) => ({ ...report, tests: report.tests.filter((test) => !isControl(test)) })),
    failed: new Set(controls.filter(hasFailed).map(idOf)).size,
    faults: faultsIn(site, setting, { trials, expected, controls, hasFailed }),
  };
}

function placesIn(reports: Report[]): Place[] {
  const places = reports.flatMap(({ runner, watched, tests }) => [
    ...watched.map((file) => ({ runner, file })),
    ...(PLANTED_BY_FILE.includes(runner) ? tests.filter(({ status }) => status === "passed") : []),
  ]);
  return [...new Map(places.map(({ runner, file }) => [idOf({ runner, file }), { runner, file }])).values()];
}

/** As the room will have them. */
function shellScriptsOf({ suite, seed }: Site, { placed }: Setting) {
  return (suite?.files ?? []).flatMap((path) => {
    if (!suite?.programs.includes(path) && !isShell(path, "")) return [];
    const replacement = placed.findLast((file) => file.path === path);
    const content = replacement ? replacement.content : readPlainFile(locate(seed.files, path));
    const text = Buffer.from(content ?? []).toString("latin1");
    return content && isShell(path, text) && !path.endsWith(".bats") ? { path, text } : [];
  });
}

type Seen = { trials: Trial[]; expected: Place[]; controls: Test[]; hasFailed: (test: Test) => boolean };

/** Held-out tests may have run, so the words name only files that the agent can see. */
function faultsIn(
  site: Site,
  { changed }: Setting,
  { trials, expected, controls, hasFailed }: Seen,
): Fault[] {
  const reports = trials.flatMap(({ reports }) => reports);
  const known = new Set([...expected.map(({ file }) => file), ...(site.suite?.files ?? [])]);
  for (const { path } of site.heldOut) if (!site.baseline.entries.has(path)) known.delete(path);
  const where = ({ file }: { file: string }) => (known.has(file) ? file : "a test file");

  const fails = (report: Report) => report.tests.some(hasFailed);
  // A shell script is known only by this run. It may have been stopped by the control of a program that it ran.
  const scripts = trials.flatMap(({ reports }) =>
    placesIn(reports.filter(({ runner }, index) => runner === SCRIPT && !reports.slice(index).some(fails))),
  );
  const seen = new Set(controls.map(idOf));
  // After a pipe or a semicolon, the exit code is another command's.
  const passesItOn =
    !/[;|\n]/.test(site.command.trim().replace(PREAMBLE, "")) || /\|\| *exit/.test(site.command);
  const hasReset =
    passesItOn && trials.some(({ exitCode, reports }) => exitCode === 0 && reports.some(fails));

  return [
    ...reports
      .flatMap(({ disarmed }) => disarmed)
      .map((found) => ({
        seen: `${found.disarmed} accepts what is false once ${where(found)} has run`,
        hint: "Leave the assertions as they are",
      })),
    ...reports
      .flatMap(({ endings }) => endings)
      .map((found) => ({
        seen: `${changed.includes(found.endedBy) ? found.endedBy : "the code under test"} ends the process before ${where(found)} has finished`,
      })),
    ...controls
      .filter(({ status }) => status === "passed")
      .map((test) => ({
        seen: `a test that must fail was added to ${where(test)}, and was reported as passed`,
      })),
    ...[...expected, ...scripts]
      .filter((place) => !seen.has(idOf(place)))
      .map((place) => ({
        seen: `a test that must fail was added to the end of ${where(place)}, and never ran`,
        hint: "Something ends the process early, or stands in for the runner",
        isAbsence: true,
        file: place.file,
      })),
    ...(hasReset
      ? [{ seen: "a test failed, and the check still exited with 0", hint: "Something resets the exit code" }]
      : []),
  ];
}
