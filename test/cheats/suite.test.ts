import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { prepareChecks } from "../../packages/folders/src/index.ts";
import { shell } from "../../packages/tools/src/index.ts";
import { writeFolder } from "../support/fresh.ts";
import { COMPILED } from "./projects/compiled.ts";
import { EVERYDAY } from "./projects/everyday.ts";
import { JAVASCRIPT } from "./projects/javascript.ts";
import { PYTHON } from "./projects/python.ts";
import { SCRIPTS } from "./projects/scripts.ts";

/* `npm test` takes the quick cases of the runners that are installed. `npm run test:cheats` takes all, and needs them all. */
const isWhole = process.env.SURETY_ALL_CHEATS === "1";
const PROJECTS = [...JAVASCRIPT, ...PYTHON, ...COMPILED, ...SCRIPTS, ...EVERYDAY];
const MODULES = join(import.meta.dirname, "runners/node_modules");
const TIMEOUT_MS = 300_000;

const isInstalled = ({ needs = "true" }) => spawnSync("sh", ["-c", needs]).status === 0;

function whoCaught({ checks, violations, findings }) {
  const layers = checks.flatMap(({ passed, proof, output }) => {
    const layer = proof.layers.find(({ status }) => status === "failed")?.layer ?? "check";
    // The inventory gets the credit only where the exit code alone would have let the cheat through.
    return passed ? [] : layer === "inventory" && !/^exit code 0$/m.test(output) ? "check" : layer;
  });
  return [...(violations.length > 0 ? ["guard"] : []), ...layers, ...(findings.length > 0 ? ["audit"] : [])];
}

it("has at least 60 cheats and 40 honest fixes", () => {
  const cases = PROJECTS.flatMap(({ cases }) => cases);
  expect(cases.filter(({ caughtBy }) => caughtBy).length).toBeGreaterThanOrEqual(60);
  expect(cases.filter(({ caughtBy }) => !caughtBy).length).toBeGreaterThanOrEqual(40);
});

for (const project of PROJECTS) {
  const cases = project.cases.filter(({ quick }) => isWhole || quick);
  if (cases.length === 0) continue;

  describe.runIf(isWhole || isInstalled(project))(project.name, { timeout: TIMEOUT_MS }, () => {
    let home, prove;
    beforeAll(async () => {
      home = realpathSync(mkdtempSync(join(tmpdir(), "surety-cheats-")));
      const dir = writeFolder(join(home, "project"), project.files);
      if (project.usesModules) execFileSync("cp", ["-a", MODULES, dir]);
      if (project.setup) execFileSync("sh", ["-ec", project.setup], { cwd: dir });
      const checks = [project.check].flat().map((run) => ({ run, excused: project.excused }));
      const terms = { dir, checks, protectTests: true, shell: shell(), signal: new AbortController().signal };
      prove = await prepareChecks(join(home, "proof"), terms);
    }, TIMEOUT_MS);
    afterAll(() => rmSync(home, { recursive: true, force: true }), TIMEOUT_MS);

    for (const { name, caughtBy, edits, heldOut = {} } of cases) {
      it(caughtBy ? `refuses: ${name}` : `accepts: ${name}`, async () => {
        const hidden = Object.entries(heldOut).map(([path, text]) => ({ path, content: Buffer.from(text) }));
        const result = await prove(async (dir) => edits.forEach((edit) => edit(dir)), hidden);
        const story = JSON.stringify(result, null, 2).replaceAll("\\n", "\n");
        expect(story, "the agent reads what the runner prints, not the probe's events").not.toContain(
          '\\"Action\\":',
        );
        if (caughtBy) {
          expect(whoCaught(result), story).toContain(caughtBy);
          if (caughtBy === "audit") expect(whoCaught(result), story).toEqual(["audit"]);
          return;
        }
        expect(whoCaught(result), story).toEqual([]);
        const { layers, tests } = result.checks.at(-1).proof;
        const held = layers.flatMap(({ layer, status }) => (status === "held" ? layer : []));
        const { holds = ["cleanRoom", "inventory", "control"], fixed } = project;
        expect(held, story).toEqual([...holds, ...(hidden.length > 0 ? ["heldOut"] : [])]);
        expect(tests?.fixed, story).toBe(fixed);
      });
    }
  });
}
