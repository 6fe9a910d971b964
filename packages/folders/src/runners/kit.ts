import { existsSync, writeFileSync } from "node:fs";
import { chmod, mkdir, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { sitePackagesIn } from "../room/dependencies.ts";
import { childrenOf, clear, copyOver } from "../room/tree.ts";
import type { RawPath } from "../snapshot/paths.ts";

/* The probes run inside the check, and load into its test runners. Their folder there is the kit. */

const PROBES = dirname(createRequire(import.meta.url).resolve("#probes/start.sh"));

/** Where a sandbox shows the kit. */
export const KIT_PATH = "/tmp/.surety";

/** What the probes are told. Paths are relative to `root`. */
export type Plan = {
  root: string;
  /** Test files that may be run as programs of their own. */
  scripts: string[];
  /** The product's files that the patch changes. */
  changed: string[];
  /** Plant tests of this name in these files of each runner, but not in the first `from` runners to start. */
  control?: { name: string; from: number; files: Record<string, string[]> };
};

/** Returns the shell that loads the probes. `seenAt` is the kit's path as the check sees it. */
export async function packKit(kit: string, seenAt: string, plan: Plan, signal: AbortSignal): Promise<string> {
  await mkdir(kit, { recursive: true });
  await copyOver(childrenOf(PROBES, ""), { from: PROBES, to: kit, signal });
  await chmod(join(kit, "shim.sh"), 0o755);
  await writeFile(join(kit, "plan.json"), JSON.stringify(plan));
  const variables = {
    SURETY_KIT: seenAt,
    SURETY_NODE: process.execPath,
    ...(plan.control && {
      SURETY_CONTROL: plan.control.name,
      SURETY_CONTROL_FROM: String(plan.control.from),
    }),
  };
  const quoted = Object.entries(variables).map(
    ([name, value]) => `${name}='${value.replaceAll("'", "'\\''")}'`,
  );
  return `export ${quoted.join(" ")}; . "$SURETY_KIT/start.sh"; `;
}

const LOAD_PROBE =
  'import os, sys; kit = os.environ.get("SURETY_KIT"); kit and (sys.path.append(kit + "/python"), __import__("surety_probe"))\n';

/** A virtualenv is often run by its path, with a PYTHONPATH of the command's own. Its copy loads the probe itself. */
export function probeEnvironments(installs: string, folders: RawPath[]): void {
  for (const site of folders.flatMap((folder) => sitePackagesIn(installs, folder))) {
    const path = `${site}/zz_surety.pth`;
    if (!existsSync(join(installs, path))) writeFileSync(clear(installs, path), LOAD_PROBE);
  }
}
