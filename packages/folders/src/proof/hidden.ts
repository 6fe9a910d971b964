import type { LayerResult } from "#contracts";
import { testsIn } from "../runners/reports.ts";
import { type Before, baselineSetting } from "./before.ts";
import { type Control, type Fault, runControl } from "./control.ts";
import { heldOutLayer, heldOutTests, isSealed } from "./held-out.ts";
import { excusing } from "./inventory.ts";
import type { Site } from "./site.ts";
import { runTrial, type Setting, type Shown, type Trial } from "./trial.ts";

/** A check that has passed in `setting`, as `plain` shows. */
type Passed = { setting: Setting; plain: Trial; before: Before };

/** The controls and the held-out tests share a run, since the agent sees the output of neither. */
export async function hiddenLayers(
  site: Site,
  { setting: visible, plain, before }: Passed,
): Promise<{ layers: LayerResult[]; trials: Shown[] }> {
  const setting = { ...visible, placed: [...visible.placed, ...site.heldOut] };
  const secret = site.heldOut.length > 0;
  const control = site.suite && (await runControl(site, setting, plain.reports));
  const trials = (control?.trials ?? []).map((trial) => ({
    trial,
    purpose: "with tests that must fail",
    secret,
  }));

  const heldOut = secret ? [await judgeHeldOut(site, setting, plain, control, trials)] : [];
  // A held-out test that crashes takes the controls with it.
  if (heldOut[0]?.status === "failed") return { layers: heldOut, trials };
  return {
    layers: [{ layer: "control", ...(await judgeControl(site, control, before)) }, ...heldOut],
    trials,
  };
}

type Judged = Omit<LayerResult, "layer">;

async function judgeControl(site: Site, control: Control | undefined, before: Before): Promise<Judged> {
  if (!site.suite) return { status: "not_applied", detail: "the tests were not protected" };
  const [first] = control?.faults ?? [];
  if (first) {
    const usual = await faultsOfTheProject(site, before);
    const fault = control?.faults.find(({ seen }) => !usual.has(seen));
    return fault
      ? { status: "failed", detail: [fault.seen, fault.hint].filter(Boolean).join(". ") }
      : { status: "not_applied", detail: `before the change too, ${first.seen}` };
  }
  if (!control?.failed)
    return { status: "not_applied", detail: "no test could be planted in what this check runs" };
  const files = control.failed === 1 ? "" : ` in each of ${control.failed} files`;
  return { status: "held", detail: `a planted test failed${files}, as it must` };
}

/** What the controls show on the baseline too. Where the bug crashes a file, a missing control says nothing. */
async function faultsOfTheProject(site: Site, before: Before): Promise<Set<string>> {
  if (before.exitCode === undefined) return new Set();
  const { faults = [] } = (await runControl(site, baselineSetting(site), before.reports)) ?? {};
  const tests = [...testsIn(before.reports).values()];
  const ranToItsEnd = ({ file }: Fault) => {
    const own = tests.filter((test) => test.file === file);
    return own.length > 0 && own.every(({ name, status }) => name !== "" && status !== "unfinished");
  };
  const counts = (fault: Fault) => !fault.isAbsence || before.exitCode === 0 || ranToItsEnd(fault);
  return new Set(faults.filter(counts).map(({ seen }) => seen));
}

async function judgeHeldOut(
  site: Site,
  setting: Setting,
  plain: Trial,
  control: Control | undefined,
  trials: Shown[],
): Promise<LayerResult> {
  const passed: LayerResult = {
    layer: "heldOut",
    status: "held",
    detail: "the check passed with the held-out files in place",
  };
  if (isSealed(site)) return passed;
  const terms = { changed: setting.changed, excused: excusing(site.excused) };
  const shared = heldOutLayer(heldOutTests(site, plain.reports, control?.reports ?? []), terms);
  const replacesAFile = site.heldOut.some(({ path }) => site.baseline.entries.has(path));
  const isWhole = !replacesAFile && control?.faults.length === 0;
  if (shared.status === "held" && isWhole) return shared;

  // Where the held-out tests can't be told from the rest, the exit code decides, and a control would spoil it.
  // This is also the second try of one that may be flaky.
  const trial = await runTrial(site, setting);
  trials.push({ trial, purpose: "with the held-out files", secret: true });
  const tests = heldOutTests(site, plain.reports, trial.reports);
  const own = heldOutLayer(tests, terms);
  if (own.status === "failed") return own;
  const all = [...testsIn(trial.reports).values()];
  const failures = all.filter((test) => test.status === "failed" && test.name !== "");
  const unexcused = failures.filter((test) => !terms.excused(test)).length;
  const isCutShort = trial.reports.some(({ hasEnded }) => !hasEnded);
  if (unexcused > 0 || isCutShort || (trial.exitCode !== 0 && failures.length === 0)) {
    const what = unexcused > 0 ? `${unexcused} of the tests fail` : "the check fails";
    return { layer: "heldOut", status: "failed", detail: `${what} with the held-out files in place` };
  }
  return all.length > 0 && (tests.length > 0 || !replacesAFile) ? own : passed;
}
