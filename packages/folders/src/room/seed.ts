import { existsSync } from "node:fs";
import { mkdir, readFile, realpath } from "node:fs/promises";
import { join, posix } from "node:path";
import type { ToolContext } from "#contracts";
import { isCacheFolder } from "../snapshot/caches.ts";
import { foldersOf, type RawPath, readable } from "../snapshot/paths.ts";
import { relativeTo } from "../snapshot/scan.ts";
import type { Snapshot } from "../snapshot/snapshot.ts";
import { buildOnce, type RunFiles, replaceFile } from "../volume.ts";
import { childrenOf, copyItems, type Item, listTree, statIn } from "./tree.ts";

/** Of one folder that git ignores. */
const MAX_COPIED_BYTES = 2 * 2 ** 30;
const MAX_COPIED_FILES = 500_000;

const INSTALLED = /(^|\/)(node_modules|site-packages|\.git)$/;
/** These are the project's own where git tracks them. */
const INSTALLED_IF_IGNORED =
  /(^|\/)(vendor|bower_components|jspm_packages|Pods|\.tox|\.nox|\.pixi|\.yarn|\.bundle)$/;
const ENVIRONMENT_MARKS = ["pyvenv.cfg", "conda-meta"];

/** A copy of the folder at its baseline, from which every clean room is made. */
export type Seed = {
  /** All but the installed folders. It is copied for each room. */
  files: string;
  /** The installed folders, at their paths. They are large, so rooms share them. */
  installs: string;
  installed: RawPath[];
  /** Too large to copy: rooms see the folder's own. */
  borrowed: RawPath[];
};

const placesIn = (home: string) => ({ files: join(home, "files"), installs: join(home, "installs") });

export async function loadSeed(files: RunFiles): Promise<Seed> {
  return { ...placesIn(files.seed), ...JSON.parse(await readFile(join(files.seed, "seed.json"), "utf8")) };
}

export async function takeSeed(files: RunFiles, baseline: Snapshot, context: ToolContext): Promise<void> {
  const { signal } = context;
  const from = await realpath(context.dir);
  const hidden = await relativeTo(from, [...context.folder.hidden, files.home]);
  const skip = (path: RawPath) => hidden.has(readable(path)) || isCacheFolder(path);
  const { installed, own, ignored } = sortOut(from, baseline, skip);

  await buildOnce(files.seed, async (draft) => {
    const places = placesIn(draft);
    const borrowed: RawPath[] = [];
    await mkdir(places.files);
    await copyItems(own, { from, to: places.files, signal });
    for (const path of [...installed, ...ignored]) {
      const items = await listTree(from, [path], { signal, skip });
      const to = installed.includes(path) ? places.installs : places.files;
      if (fits(items)) {
        await mkdir(join(to, readable(posix.dirname(path))), { recursive: true });
        await copyItems(items, { from, to, signal });
      } else if (!statIn(from, `${path}/CACHEDIR.TAG`) || to === places.installs) borrowed.push(path);
    }
    const copied = installed.filter((path) => !borrowed.includes(path));
    await replaceFile(join(draft, "seed.json"), JSON.stringify({ installed: copied, borrowed }));
  });
}

function fits(items: Item[]): boolean {
  const bytes = items.reduce((sum, { stats }) => sum + stats.size, 0);
  return bytes <= MAX_COPIED_BYTES && items.length <= MAX_COPIED_FILES;
}

/** Goes through the folders that hold the project's own files. `ignored` is whatever else they hold. */
export function sortOut(root: string, { entries }: Snapshot, skip: (path: RawPath) => boolean) {
  const isOwn = (path: RawPath) => entries.get(path)?.ignored !== true && entries.has(path);
  const ownFolders = new Set([...entries.keys()].filter(isOwn).flatMap(foldersOf));
  const isInstall = (path: RawPath) =>
    INSTALLED.test(path) ||
    (INSTALLED_IF_IGNORED.test(path) && !ownFolders.has(path)) ||
    ENVIRONMENT_MARKS.some((mark) => existsSync(join(root, readable(path), mark)));

  const sorted = { own: [] as Item[], installed: [] as RawPath[], ignored: [] as RawPath[] };
  const queue = childrenOf(root, "");
  for (const path of queue) {
    const stats = skip(path) || path.endsWith("__pycache__") ? undefined : statIn(root, path);
    if (stats?.isDirectory() && isInstall(path)) sorted.installed.push(path);
    else if (stats && (stats.isDirectory() ? ownFolders.has(path) : isOwn(path))) {
      sorted.own.push({ path, stats });
      if (stats.isDirectory()) for (const child of childrenOf(root, path)) queue.push(child);
    } else if (stats) sorted.ignored.push(path);
  }
  return sorted;
}
