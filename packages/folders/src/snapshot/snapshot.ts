import { hash } from "node:crypto";
import { existsSync } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { SuretyError } from "#base";
import { Sha256 } from "#contracts";
import { type RunFiles, replaceFile } from "../volume.ts";
import type { RawPath } from "./paths.ts";
import type { TestSettings } from "./settings.ts";

export type Entry = {
  /** Git's id for the content. For what is too large or closed to read, its stamp. */
  hash: string;
  /** The owner's permissions. The others' vary with the umask of whoever restores a file. */
  mode: number;
  /** A symlink's target. */
  link?: RawPath;
  /** Git ignores it: it is here only because a guard protects it. */
  ignored?: boolean;
  /** Its content is in the run's object store. */
  stored?: boolean;
  tests?: TestSettings;
};

export type Snapshot = {
  entries: Map<RawPath, Entry>;
  /** The baseline's .gitignore files, by folder. Later scans go by these, whatever the folder says then. */
  ignoreFiles: Map<RawPath, string>;
  /** The globs for which ignored files are looked at too. */
  watched: string[];
};

type Saved = { entries: [RawPath, Entry][]; ignoreFiles: [RawPath, string][]; watched: string[] };

export function same(first: Entry | undefined, second: Entry | undefined): boolean {
  return first?.hash === second?.hash && first?.mode === second?.mode && first?.link === second?.link;
}

/** Returns the snapshot's id, which is its hash. */
export async function saveSnapshot(files: RunFiles, snapshot: Snapshot): Promise<string> {
  const json = jsonOf(snapshot);
  const id = hash("sha256", json);
  const path = join(files.snapshots, id);
  if (!existsSync(path)) await replaceFile(path, json);
  return id;
}

/** Has the snapshot stand in for a lost one. */
export function nameSnapshot(files: RunFiles, lostId: string, snapshot: Snapshot): Promise<void> {
  return replaceFile(join(files.snapshots, Sha256.parse(lostId)), jsonOf(snapshot));
}

function jsonOf({ entries, ignoreFiles, watched }: Snapshot): string {
  return JSON.stringify({ entries: [...entries], ignoreFiles: [...ignoreFiles], watched } satisfies Saved);
}

export async function loadSnapshot(files: RunFiles, id: string): Promise<Snapshot> {
  const saved: Saved = JSON.parse(await readFile(pathOf(files, id), "utf8"));
  return { entries: new Map(saved.entries), ignoreFiles: new Map(saved.ignoreFiles), watched: saved.watched };
}

/** When the folder was first seen in this state. */
export async function takenAtMs(files: RunFiles, id: string): Promise<number> {
  return (await stat(pathOf(files, id))).mtimeMs;
}

function pathOf(files: RunFiles, id: string): string {
  const path = join(files.snapshots, id);
  if (Sha256.safeParse(id).success && existsSync(path)) return path;
  throw new SuretyError(
    "snapshot_missing",
    "This executor doesn't have the run's snapshot of its folder. Keep its data folder as it is while runs are unfinished.",
  );
}
