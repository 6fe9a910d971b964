import { hash } from "node:crypto";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { unless } from "../error-codes.ts";
import { replaceFile } from "../volume.ts";
import { isSealed } from "./held-out.ts";
import { baselineInstalls } from "./installs.ts";
import type { Site } from "./site.ts";
import { runTrial, type Setting, type Shown, type Trial } from "./trial.ts";

/** How the check went on the baseline. */
export type Before = Pick<Trial, "exitCode" | "reports" | "touched">;

const recordOf = ({ files, command }: Site) => join(files.inventories, hash("sha256", command));

export function baselineSetting(site: Site): Setting {
  const placed = isSealed(site) ? site.heldOut : [];
  return { shared: baselineInstalls(site), placed, changed: [], built: join(site.files.builds, "baseline") };
}

export async function checkBaseline(site: Site): Promise<Shown> {
  const secret = isSealed(site);
  const habits = { keepsBesides: secret ? undefined : site.baseline, isBaseline: !secret };
  const trial = await runTrial(site, baselineSetting(site), habits);
  const { exitCode, reports, touched } = trial;
  await replaceFile(recordOf(site), JSON.stringify({ exitCode, reports, touched } satisfies Before));
  return { trial, purpose: "before the change", secret };
}

/** There is no record if the check could not be carried out then. One that was lost with its checkout is made again. */
export async function loadBefore(site: Site): Promise<Before> {
  if (existsSync(site.files.rebuilt) && !existsSync(recordOf(site))) await checkBaseline(site);
  const recorded = await readFile(recordOf(site), "utf8").catch(unless("ENOENT"));
  return recorded ? JSON.parse(recorded) : { exitCode: undefined, reports: [], touched: [] };
}
