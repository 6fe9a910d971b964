import { type BigIntStats, lstatSync, readdirSync } from "node:fs";
import { SuretyError } from "#base";
import { isBytecode, isCacheFolder } from "./caches.ts";
import { ifPossible, readPlainFile, takingTurns } from "./disk.ts";
import { type IgnoreRules, noRules, withIgnoreFile } from "./ignoring.ts";
import { foldersOf, locate, type RawPath, readable } from "./paths.ts";
import { namesGit, type Watch, watching } from "./watch.ts";

const MAX_FILES = 250_000;
/** Linux takes paths of 4096 bytes, and a name in the folder may add 256. */
const MAX_FOLDER_PATH_BYTES = 3800;
const READ_AND_ENTER = 0o500n;

export type WalkOptions = {
  root: string;
  /** Paths to leave out, relative to the root. */
  hidden: ReadonlySet<string>;
  watched: readonly string[];
  /** Files that count whatever the rules say, as a file that git tracks does. */
  tracked: ReadonlySet<RawPath>;
  /** The rules to go by. Without them, the folder's own are read. */
  ignoreFiles?: Map<RawPath, string>;
  signal: AbortSignal;
};

/** A file, a symlink, or a folder that can't be entered. */
export type Found = { path: RawPath; stats: BigIntStats; ignored: boolean };

export type Walk = { found: Found[]; bytecode: RawPath[]; ignoreFiles: Map<RawPath, string> };

/** What holds in a folder. Without `rules` all of it is ignored. */
type Terms = { rules: IgnoreRules | undefined; watch: Watch };

/**
 * Lists what counts in the folder, following no symlink. An ignored folder is entered only where a watched
 * glob can reach, and there only names are read until one matches.
 */
export async function walk(options: WalkOptions): Promise<Walk> {
  const { root, hidden, tracked } = options;
  const result: Walk = { found: [], bytecode: [], ignoreFiles: options.ignoreFiles ?? new Map() };
  const trackedFolders = new Set([...tracked].flatMap(foldersOf));
  const insideGit: Terms = { rules: undefined, watch: watching(options.watched.filter(namesGit)) };
  const giveWay = takingTurns(options.signal);
  const statOf = (path: RawPath) => ifPossible(() => lstatSync(locate(root, path), { bigint: true }));
  const list = (path: RawPath) =>
    ifPossible(() => readdirSync(locate(root, path), { withFileTypes: true, encoding: "buffer" }));

  function keep(path: RawPath, ignored: boolean, stats = statOf(path)) {
    if (stats) result.found.push({ path, stats, ignored });
    if (result.found.length > MAX_FILES) throw tooManyFiles();
  }

  function rulesIn(folder: RawPath, above: IgnoreRules): IgnoreRules {
    const text = options.ignoreFiles
      ? options.ignoreFiles.get(folder)
      : readPlainFile(locate(root, `${folder}/.gitignore`))?.toString();
    if (text === undefined) return above;
    result.ignoreFiles.set(folder, text);
    return withIgnoreFile(above, readable(folder), text);
  }

  function visitFile(path: RawPath, { rules, watch }: Terms) {
    const name = readable(path);
    if (isBytecode(path)) result.bytecode.push(path);
    else if (tracked.has(path) || (rules && !rules.ignores(name))) keep(path, false);
    else if (watch.covers(name)) keep(path, true);
  }

  async function visitFolder(path: RawPath, { rules, watch }: Terms) {
    const name = readable(path);
    const ignored = !rules || rules.ignores(`${name}/`);
    // A project's bytecode is found even where git ignores it.
    const wanted = !ignored || trackedFolders.has(path) || (rules && path.endsWith("__pycache__"));
    if (isCacheFolder(path) || !(wanted || watch.reaches(name))) return;
    const stats = statOf(path);
    // Root could enter a closed folder, but a check in the sandbox can't: to it, the tests there are gone.
    const open = stats?.isDirectory() && (stats.mode & READ_AND_ENTER) === READ_AND_ENTER;
    const inReach = locate(root, path).length <= MAX_FOLDER_PATH_BYTES;
    if (open && inReach && (await enter(path, { rules: ignored ? undefined : rules, watch }))) return;
    if (!ignored || watch.covers(name)) keep(path, ignored, stats);
  }

  async function enter(folder: RawPath, above: Terms): Promise<boolean> {
    const children = list(folder);
    if (!children) return false;
    const here = { ...above, rules: above.rules && rulesIn(folder, above.rules) };
    for (const child of children) {
      const name = child.name.toString("latin1");
      const path = folder === "" ? name : `${folder}/${name}`;
      if (hidden.has(readable(path))) continue;
      const terms = name === ".git" ? insideGit : here;
      if (child.isDirectory()) await visitFolder(path, terms);
      else if (child.isFile() || child.isSymbolicLink()) visitFile(path, terms);
      await giveWay();
    }
    return true;
  }

  if (await enter("", { rules: noRules(), watch: watching(options.watched) })) return result;
  throw new SuretyError(
    "folder_unreadable",
    `Can't list the folder ${root}. Let the executor's user read it.`,
  );
}

function tooManyFiles(): SuretyError {
  return new SuretyError(
    "folder_too_large",
    `The folder has more than ${MAX_FILES} files to watch. List generated folders in .gitignore, or narrow the protect globs.`,
  );
}
