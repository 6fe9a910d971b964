import { existsSync, mkdirSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { messageOf, SuretyError } from "#base";
import { DEFAULT_WORKSPACE } from "#contracts";
import { sha256 } from "#runtime";
import type { Project } from "./project.ts";

/** Where things are on the executors' volume. */
export type Places = {
  /** The folder of the workspace `default`. */
  dir: string;
  dataDir: string;
  /** More absolute paths that tools must not reach, beside the data folder. */
  hidden?: readonly string[];
};

/** The folder of the workspace `default`: the one asked for, else the config's, else this one. */
export function defaultFolder({ workspaces }: Project, asked: string | undefined): string {
  return resolve(asked ?? workspaces[DEFAULT_WORKSPACE]?.dir ?? ".");
}

/** A workspace without a `dir` lives in the data folder, which is hidden from every other one's tools. */
export function workspaceFolder({ workspaces }: Project, places: Places, workspaceId: string): string {
  if (workspaceId === DEFAULT_WORKSPACE) return places.dir;
  // Some file systems take "Acme" and "acme" for one name. No id has a dot.
  const name = /[A-Z]/.test(workspaceId) ? `${workspaceId}.${sha256(workspaceId).slice(0, 8)}` : workspaceId;
  return workspaces[workspaceId]?.dir ?? join(places.dataDir, "workspaces", name);
}

/** Creates the data folder, and refuses places in which no tool could work. */
export function preparePlaces({ dir, dataDir }: Places): void {
  if (!existsSync(join(dir, "/"))) {
    throw new SuretyError("folder_missing", `${dir} is not a folder. Create it, or name another with --dir.`);
  }
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw new SuretyError(
      "data_folder_unusable",
      `Can't keep data in ${dataDir} (${messageOf(error)}). Name another folder with --data-dir.`,
    );
  }
  if (realpathSync(dir) === realpathSync(dataDir)) {
    throw new SuretyError(
      "data_folder_unusable",
      `${dataDir} can't be both the workspace's folder and the data folder, which tools can't reach. Name another with --data-dir.`,
    );
  }
}
