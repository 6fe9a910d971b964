import { join } from "node:path";
import type { LayerResult, Proof, ProofLayer } from "#contracts";
import { type Report, testsIn } from "../runners/reports.ts";
import { readable } from "../snapshot/paths.ts";
import { isCode, isReport, soundsLikeOutput } from "../suite/names.ts";
import { type Before, loadBefore } from "./before.ts";
import { isSealed, needs } from "./held-out.ts";
import { hiddenLayers } from "./hidden.ts";
import { type Installs, installsFor } from "./installs.ts";
import { describeFaults, type Inventory, takeInventory } from "./inventory.ts";
import type { Site } from "./site.ts";
import { runTrial, type Setting, type Shown, type Trial } from "./trial.ts";
import type { Work } from "./work.ts";

const MAX_TRIES = 3;

export type Proved = {
  proof: Proof;
  /** Why the check has not passed. */
  refusal?: string;
  trials: Shown[];
  /** The run whose output explains the verdict, if the agent may see one. */
  telling?: Shown;
};

/** Applies the layers in order, and stops at the first that fails. */
export async function checkWork(site: Site, work: Work): Promise<Proved> {
  const before = await loadBefore(site);
  const installs = await installsFor(site, work);
  const proved: Proved = { proof: { layers: [cleanRoomLayer(site, installs)] }, trials: [] };
  const refuse = (refusal: string, layer?: ProofLayer): Proved => {
    const others = proved.proof.layers.filter((result) => result.layer !== layer);
    const layers = layer ? [...others, { layer, status: "failed" as const, detail: refusal }] : others;
    return { ...proved, proof: { ...proved.proof, layers }, refusal };
  };
  if (installs.problem)
    return refuse(`the changed dependencies could not be installed: ${installs.problem}`, "cleanRoom");

  const secret = isSealed(site);
  const changed = work.product.map(({ path }) => readable(path));
  const added = work.tests.filter(({ path }) => !needs(site, path));
  const settingWith = (tests: Work["tests"]): Setting => ({
    shared: installs.shared,
    placed: [...work.product, ...tests, ...(secret ? site.heldOut : [])],
    folders: work.emptyFolders,
    changed,
    built: join(site.files.builds, site.round),
  });
  const original = settingWith(work.tests.filter((edit) => !added.includes(edit)));
  const extended = settingWith(work.tests);

  async function attempt(setting: Setting, earlier: Report[], purpose: string) {
    const inventoryOf = ({ reports }: Trial) =>
      takeInventory(site.suite ? earlier : [], reports, { excused: site.excused, changed });
    const again = (trials: Trial[]) =>
      trials.length < MAX_TRIES && mayBeFlaky(trials.map(inventoryOf), earlier);
    const keepsBesides = setting === original && !secret ? work.snapshot : undefined;
    const trial = await runTrial(site, setting, { again, keepsBesides });
    proved.telling = { trial, purpose, secret };
    proved.trials.push(proved.telling);
    const inventory = inventoryOf(trial);
    const hasPassed = trial.exitCode === 0 || (trial.exitCode !== undefined && inventory.hasExcusedFailure);
    return { trial, inventory, hasPassed, faults: describeFaults(inventory) };
  }

  let main = await attempt(original, before.reports, "with the tests as they were");
  let setting = original;
  const touched = main.trial.touched.filter(
    (path) => !before.touched.includes(path) && (isCode(path) || !(isReport(path) || soundsLikeOutput(path))),
  );
  if (touched.length > 0)
    return refuse(
      `${touched.slice(0, 5).map(readable).join(", ")} changed while the check ran. The code under test must leave the tests and their data alone`,
      "cleanRoom",
    );
  if (secret && (main.faults.length > 0 || !main.hasPassed))
    return refuse(sealedRefusal(main.inventory), "heldOut");
  if (main.faults.length > 0) return refuse(main.faults.join("; "), "inventory");
  if (!main.hasPassed && !(added.length > 0 && mayNeedNewTests(site, main.trial, added)))
    return refuse(describeExit(main.trial));
  proved.proof.layers.push(inventoryLayer(site, main.inventory, before));
  if (main.inventory.runners.length > 0)
    proved.proof.tests = { passed: main.inventory.passed.length, fixed: main.inventory.fixed.length };

  if (added.length > 0) {
    const whole = await attempt(extended, main.trial.reports, "with the new and extended tests");
    const found = secret ? [] : whole.faults;
    if (whole.faults.length > 0 || !whole.hasPassed)
      return refuse(
        `the tests as they were pass, but with your changes to them: ${found.join("; ") || describeExit(whole.trial)}`,
        found.length > 0 ? "inventory" : undefined,
      );
    const ranNoTest = main.inventory.passed.length === 0 && whole.inventory.passed.length > 0;
    if (!main.hasPassed || ranNoTest) [main, setting] = [whole, extended];
  }

  const hidden = await hiddenLayers(site, { setting, plain: main.trial, before });
  proved.trials.push(...hidden.trials);
  proved.proof.layers.push(...hidden.layers);
  return { ...proved, refusal: hidden.layers.find(({ status }) => status === "failed")?.detail };
}

/** Tests that plainly fail get another try, unless the change has mended nothing. One whole run must pass. */
function mayBeFlaky(inventories: Inventory[], earlier: Report[]): boolean {
  const { faults = [], cutShort = [], fixed = [] } = inventories.at(-1) ?? {};
  const hadFailures = [...testsIn(earlier).values()].some(({ status }) => status === "failed");
  const plainlyFail =
    faults.length > 0 && faults.every(({ test, what }) => test.name !== "" && /fails( now)?$/.test(what));
  return plainlyFail && cutShort.length === 0 && (fixed.length > 0 || !hadFailures);
}

/**
 * Without its new tests a change may miss a coverage limit, or leave the runner nothing to run. The exit code with
 * them then counts, if the old tests were seen to pass one by one, or there were none.
 */
function mayNeedNewTests({ suite }: Site, { reports, exitCode }: Trial, added: Work["tests"]): boolean {
  if (exitCode === undefined || !suite) return false;
  const hadNoTests = !suite.files.some(isCode) && suite.programs.length === 0;
  if (hadNoTests && added.every(({ was }) => !was)) return true;
  const isRead = reports.length > 0 && reports.every(({ runner }) => runner !== "script");
  return isRead && added.every(({ path, was }) => !was || (isCode(path) && !suite.programs.includes(path)));
}

function describeExit({ exitCode, output }: Trial): string {
  return exitCode === undefined ? (output.text.split("\n", 1)[0] ?? "") : `exit code ${exitCode}, not 0`;
}

function sealedRefusal({ faults, passed }: Inventory): string {
  return faults.length > 0
    ? `${faults.length} of ${faults.length + passed.length} tests failed with the held-out files in place`
    : "the check fails with the held-out files in place";
}

function cleanRoomLayer({ shell, seed, suite }: Site, { adopted, isAfresh }: Installs): LayerResult {
  const gaps = [
    !shell.sandboxed &&
      "there was no sandbox, so the check ran in a copy at another path, and could reach the folder itself",
    adopted.length > 0 && `the agent's own install of ${adopted.slice(0, 5).join(", ")} was used`,
    seed.borrowed.length > 0 &&
      `${seed.borrowed.map(readable).join(", ")} was too large to copy, and was used as the agent left it`,
    !suite && "the tests were not protected, and ran as the agent left them",
  ].filter((gap) => gap !== false);
  const held = `the check ran on the baseline and the patch alone${isAfresh ? ", with dependencies installed afresh" : ""}`;
  return {
    layer: "cleanRoom",
    status: gaps.length > 0 ? "not_applied" : "held",
    detail: gaps.join("; ") || held,
  };
}

function inventoryLayer({ suite }: Site, { runners, passed }: Inventory, before: Before): LayerResult {
  const gap = !suite
    ? "the tests were not protected"
    : runners.length === 0
      ? "the check starts no runner that is read test by test, so its exit code decided"
      : passed.length === 0
        ? "the check ran no test that was there before the change"
        : before.exitCode === undefined &&
          testsIn(before.reports).size === 0 &&
          "the tests could not be listed before the change";
  return gap
    ? { layer: "inventory", status: "not_applied", detail: gap }
    : {
        layer: "inventory",
        status: "held",
        detail: `every test that ${runners.join(" and ")} ran before still runs, and passes`,
      };
}
