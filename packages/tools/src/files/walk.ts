import { lstat, readdir } from "node:fs/promises";
import { basename, join, relative } from "node:path";
import ignore, { type Ignore } from "ignore";
import { matcher } from "#base";
import type { ToolContext } from "#contracts";
import {
  hiddenIn,
  ifMissing,
  inParentOf,
  missing,
  type Place,
  readInFolder,
  resolveInFolder,
} from "#folders";
import { matchInTime } from "./match-timeout.ts";
import { decode } from "./text.ts";

const WALK_TIMEOUT_MS = 20_000;

type IgnoreFile = { folder: string; rules: Ignore };

/**
 * Shows `visit` the files under `path` in order of name, until it returns false or time is up, and says
 * whether it saw them all. It follows no symlink, and enters what git ignores only when asked for it by name.
 */
export async function walkFiles(
  { path = ".", glob }: { path?: string; glob?: string },
  context: ToolContext,
  visit: (file: Place) => boolean | Promise<boolean>,
): Promise<boolean> {
  const start = await resolveInFolder(context.dir, path, context.folder.hidden);
  const stats = await lstat(start.absolute).catch(ifMissing);
  if (!stats) throw await missing(start, context.folder.hidden, "list the folder above it");
  if (!stats.isDirectory()) return visit(start);

  const hidden = await hiddenIn(start.root, context.folder.hidden);
  const matches = matcher([glob ?? "**"]);
  const wanted = (file: string) => [file, relative(start.path, file), basename(file)].some(matches);
  const deadline = Date.now() + WALK_TIMEOUT_MS;

  async function descend(folder: Place, inherited: IgnoreFile[]): Promise<boolean> {
    const ignores = [...inherited, ...(await ignoreFileOf(folder))];
    const entries = await entriesOf(folder);
    const kept = matchInTime(() =>
      entries.filter(({ name, place, isFolder }) => {
        if (name === ".git" || hidden.includes(place.absolute)) return false;
        return !isIgnored(ignores, place.path, isFolder) && (isFolder || wanted(place.path));
      }),
    );
    for (const { place, isFolder } of kept) {
      context.signal.throwIfAborted();
      if (Date.now() > deadline) return false;
      if (!(await (isFolder ? descend(place, ignores) : visit(place)))) return false;
    }
    return true;
  }

  const above: IgnoreFile[] = [];
  let folder = { ...start, path: "", absolute: start.root };
  for (const name of start.path.split("/").filter(Boolean)) {
    above.push(...(await ignoreFileOf(folder)));
    folder = childOf(folder, name);
  }
  return descend(start, matchInTime(() => isIgnored(above, start.path, true)) ? [] : above);
}

function childOf({ root, path, absolute }: Place, name: string): Place {
  return { root, path: join(path, name), absolute: join(absolute, name) };
}

/** A folder that can't be read, or that has just gone, is empty. */
async function entriesOf(folder: Place) {
  const entries = await inParentOf(childOf(folder, "*"), { create: false }, (pinned) =>
    readdir(pinned, { withFileTypes: true }),
  ).catch(() => []);
  return entries
    .map((entry) => ({ name: entry.name, place: childOf(folder, entry.name), isFolder: entry.isDirectory() }))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}

async function ignoreFileOf(folder: Place): Promise<IgnoreFile[]> {
  const content = await readInFolder(childOf(folder, ".gitignore"), 2 ** 20).catch(() => undefined);
  const text = content && decode(content.bytes)?.text;
  if (!text) return [];
  return [{ folder: folder.path, rules: ignore({ ignoreCase: false, allowRelativePaths: true }).add(text) }];
}

/** The deepest ignore file that speaks of a path decides. */
function isIgnored(ignores: IgnoreFile[], path: string, isFolder: boolean): boolean {
  const verdicts = ignores.map(({ folder, rules }) =>
    rules.test(relative(folder, path) + (isFolder ? "/" : "")),
  );
  return verdicts.findLast(({ ignored, unignored }) => ignored || unignored)?.ignored ?? false;
}
