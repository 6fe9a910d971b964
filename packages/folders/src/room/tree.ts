import {
  constants,
  copyFileSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  rmSync,
  type Stats,
  symlinkSync,
  utimesSync,
} from "node:fs";
import { copyFile } from "node:fs/promises";
import { ifPossible, takingTurns } from "../snapshot/disk.ts";
import { foldersOf, locate, type RawPath } from "../snapshot/paths.ts";

/** Copying a larger file in one turn would hold up heartbeats. */
const MAX_SYNC_BYTES = 8 * 2 ** 20;
const OWNER_MAY_ALL = 0o700;

export type Item = { path: RawPath; stats: Stats };

export function statIn(root: string, path: RawPath): Stats | undefined {
  return ifPossible(() => lstatSync(locate(root, path)));
}

export function childrenOf(root: string, folder: RawPath): RawPath[] {
  const names = ifPossible(() => readdirSync(locate(root, folder), "latin1")) ?? [];
  return names.map((name) => (folder === "" ? name : `${folder}/${name}`));
}

/** The folder and those in it. Undefined if it holds any file. */
export function foldersWithoutFiles(root: string, folder: RawPath): RawPath[] | undefined {
  const paths = [folder];
  for (const path of paths) {
    if (!statIn(root, path)?.isDirectory()) return undefined;
    for (const child of childrenOf(root, path)) paths.push(child);
  }
  return paths;
}

type Listing = { signal: AbortSignal; skip?: (path: RawPath) => boolean };

/** The paths and all that is in them, each folder before its content. No symlink is followed. */
export async function listTree(root: string, paths: RawPath[], { signal, skip }: Listing): Promise<Item[]> {
  const giveWay = takingTurns(signal);
  const items: Item[] = [];
  const queue = [...paths];
  for (const path of queue) {
    await giveWay();
    const stats = skip?.(path) ? undefined : statIn(root, path);
    if (!stats || !(stats.isFile() || stats.isDirectory() || stats.isSymbolicLink())) continue;
    items.push({ path, stats });
    if (stats.isDirectory()) for (const child of childrenOf(root, path)) queue.push(child);
  }
  return items;
}

type Copying = { from: string; to: string; signal: AbortSignal; linking?: boolean };

/** Into a place that has none of them yet. Times are kept, since build tools and bytecode go by them. */
export async function copyItems(items: Item[], { from, to, signal, linking }: Copying): Promise<void> {
  const giveWay = takingTurns(signal);
  for (const { path, stats } of items) {
    await giveWay();
    const [source, target] = [locate(from, path), locate(to, path)];
    if (stats.isDirectory()) mkdirSync(target, { recursive: true, mode: stats.mode | OWNER_MAY_ALL });
    else if (stats.isSymbolicLink()) ifPossible(() => symlinkSync(readlinkSync(source, "buffer"), target));
    else if (linking) linkSync(source, target);
    else {
      if (stats.size > MAX_SYNC_BYTES) await copyFile(source, target, constants.COPYFILE_FICLONE);
      else ifPossible(() => copyFileSync(source, target, constants.COPYFILE_FICLONE));
      ifPossible(() => utimesSync(target, stats.atimeMs / 1000, stats.mtimeMs / 1000));
    }
  }
}

/** Copies each path, with all that is in it, in place of what is there. */
export async function copyOver(paths: RawPath[], copying: Copying): Promise<void> {
  for (const path of paths) clear(copying.to, path);
  await copyItems(await listTree(copying.from, paths, copying), copying);
}

/**
 * Leaves nothing at the path, and real folders on the way to it. The agent chooses what a room holds, and a
 * symlink there must not lead a write out of it.
 */
export function clear(root: string, path: RawPath): Buffer {
  for (const folder of foldersOf(path)) {
    if (statIn(root, folder)?.isDirectory()) continue;
    rmSync(locate(root, folder), { force: true });
    mkdirSync(locate(root, folder));
  }
  rmSync(locate(root, path), { force: true, recursive: true });
  return locate(root, path);
}
