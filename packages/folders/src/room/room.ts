import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import type { Mount } from "#contracts";
import { bytesOf, locate, type RawPath, readable } from "../snapshot/paths.ts";
import { removeTree } from "../volume.ts";
import type { Seed } from "./seed.ts";
import { childrenOf, clear, copyItems, copyOver, listTree, statIn } from "./tree.ts";

/** Where Node's tools write below `node_modules`. Each room has them empty. */
const SCRATCH = [".cache", ".vite", ".vite-temp"];

/** What stands at a path in a room, in place of the baseline's. With neither `content` nor `link`, nothing does. */
export type Placed = { path: RawPath; content?: Uint8Array; link?: RawPath; executable?: boolean };

/** A folder that rooms share. It lies at `path` below `from`. */
export type Shared = { path: RawPath; from: string; isUsersOwn?: boolean };

export type Furnishing = {
  seed: Seed;
  shared: Shared[];
  /** What the round's earlier checks have built. */
  built?: string;
  placed: Placed[];
  /** Empty folders, which no patch holds. */
  folders?: RawPath[];
  /** A shared folder is mounted read-only. Without a sandbox it is linked, and it is copied to be written. */
  sharing: "mount" | "link" | "copy";
};

/** A folder for one run of one check. Nothing in it outlasts that run. */
export type Room = {
  /** Holds `dir`, and whatever else belongs to this run. */
  home: string;
  dir: string;
  /** `to` is relative to the folder. */
  mounts: Mount[];
};

export async function inRoom<Result>(
  rooms: string,
  furnishing: Furnishing,
  signal: AbortSignal,
  use: (room: Room) => Promise<Result>,
): Promise<Result> {
  const home = join(rooms, randomUUID());
  const dir = join(home, "folder");
  await mkdir(dir, { recursive: true });
  try {
    return await use({ home, dir, mounts: await furnish(dir, furnishing, signal) });
  } finally {
    await removeTree(home);
  }
}

async function furnish(to: string, furnishing: Furnishing, signal: AbortSignal): Promise<Mount[]> {
  const { seed, shared, built, placed, folders = [], sharing } = furnishing;
  await copyOver(childrenOf(seed.files, ""), { from: seed.files, to, signal });
  // Removals go first, since a file may have become a folder.
  const isRemoval = ({ content, link }: Placed) => content === undefined && link === undefined;
  for (const file of [...placed.filter(isRemoval), ...placed.filter((file) => !isRemoval(file))])
    place(to, file);
  for (const path of folders) if (!statIn(to, path)) mkdirSync(clear(to, path));
  if (built && existsSync(built)) {
    const items = await listTree(built, childrenOf(built, ""), { signal });
    const files = items.flatMap(({ path, stats }) => (stats.isDirectory() ? [] : path));
    await copyOver(files, { from: built, to, signal });
  }

  const mounts: Mount[] = [];
  for (const { path, from, isUsersOwn } of shared) {
    const target = clear(to, path);
    const source = join(from, readable(path));
    if (sharing === "link" && isUsersOwn) symlinkSync(source, target);
    else if (sharing === "link" || (sharing === "copy" && !isUsersOwn)) {
      const items = await listTree(from, [path], { signal });
      await copyItems(items, { from, to, signal, linking: sharing === "link" });
    } else {
      mounts.push({ from: source, to: readable(path) });
      if (/(^|\/)node_modules$/.test(path) && !isUsersOwn) mounts.push(...scratchIn(from, path));
    }
  }
  return mounts;
}

function place(root: string, { path, content, link, executable }: Placed): void {
  const file = clear(root, path);
  if (link !== undefined) symlinkSync(bytesOf(link), file);
  else if (content) writeFileSync(file, content, { mode: executable ? 0o755 : 0o644 });
}

/** A mount point can't be made in a read-only folder, so it is made here. */
function scratchIn(from: string, modules: RawPath): Mount[] {
  return SCRATCH.map((name) => `${modules}/${name}`).flatMap((path) => {
    if (!statIn(from, path)) mkdirSync(locate(from, path), { recursive: true });
    return statIn(from, path)?.isDirectory() ? { to: readable(path) } : [];
  });
}
