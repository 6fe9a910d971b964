import { constants } from "node:fs";
import { type FileHandle, mkdir, open, readlink, realpath } from "node:fs/promises";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { SuretyError } from "#base";
import { appearanceOf, composed, respell, spelledOut } from "./look-alike.ts";

/** A path in a run's folder, with every symlink resolved. It need not exist. */
export type Place = {
  root: string;
  absolute: string;
  /** Relative to `root`, and empty for the folder itself. */
  path: string;
};

const MAX_LINKS = 40;

export function isWithin(inner: string, outer: string): boolean {
  return inner === outer || inner.startsWith(outer.endsWith(sep) ? outer : outer + sep);
}

export function codeOf(error: unknown): unknown {
  return typeof error === "object" && error !== null && "code" in error ? error.code : undefined;
}

/** For `.catch`: a path that isn't there gives undefined. */
export function ifMissing(error: unknown): undefined {
  if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return undefined;
  throw error;
}

/** Like realpath, but it also says where a missing file, or a link to one, would be created. */
export async function destinationOf(path: string, links = 0): Promise<string> {
  const real = await realpath(path).catch(() => undefined);
  if (real !== undefined) return real;
  const parent = await destinationOf(dirname(path), links);
  const here = join(parent, basename(path));
  const target = await readlink(here).catch(() => undefined);
  if (target === undefined) return here;
  if (links === MAX_LINKS) throw new SuretyError("bad_path", "The path is a loop of symlinks; give another.");
  return destinationOf(resolve(parent, target), links + 1);
}

/** The hidden paths that lie in the folder. One that holds the folder, as a data folder holds checkouts, hides nothing of it. */
export async function hiddenIn(root: string, hidden: readonly string[]): Promise<string[]> {
  const real = await Promise.all(hidden.map((path) => destinationOf(path)));
  return real.filter((path) => isWithin(path, root));
}

/**
 * Throws a SuretyError when the path, or a symlink on it, leads out of `dir` or to something hidden. A name
 * that is missing stands for the one that differs only in how its accents are stored.
 */
export async function resolveInFolder(
  dir: string,
  path: string,
  hidden: readonly string[] = [],
): Promise<Place> {
  const refuse = (why: string) => new SuretyError("bad_path", `${JSON.stringify(path)} ${why}.`);
  if (path.includes("\0")) throw refuse("holds a NUL character; leave it out");
  const root = await realpath(dir);
  const typed = await destinationOf(resolve(root, path));
  const isPlain = !isWithin(typed, root) || /^[ -~]*$/.test(path);
  const absolute = isPlain
    ? typed
    : await destinationOf(join(root, await respell(root, relative(root, typed), composed)));
  if (!isWithin(absolute, root)) throw refuse("leads outside the folder; give a path inside it");
  if ((await hiddenIn(root, hidden)).some((secret) => isWithin(absolute, secret))) {
    throw refuse("is Surety's own and out of reach; leave it alone");
  }
  return { root, absolute, path: relative(root, absolute) };
}

/** The error for a missing path. It names the one path that looks the same, where there is one. */
export async function missing(place: Place, hidden: readonly string[], remedy: string): Promise<SuretyError> {
  const alike = await respell(place.root, place.path, appearanceOf);
  const found = await resolveInFolder(place.root, alike, hidden).catch(() => undefined);
  const exists = found && (await realpath(found.absolute).catch(() => undefined));
  const advice = exists ? `, but there is ${spelledOut(alike)}; give that, as a JSON string` : `; ${remedy}`;
  return new SuretyError("no_file", `There is no file ${place.path}${advice}.`);
}

/**
 * Calls `use` with a path to the place's parent that stays true. A sandboxed command may swap a folder
 * for a symlink at any moment, so each step down is opened from the one before, as openat(2) would.
 * That takes Linux, and so does the sandbox.
 */
export async function inParentOf<Result>(
  place: Place,
  { create }: { create: boolean },
  use: (parent: string) => Promise<Result>,
): Promise<Result> {
  const opened: FileHandle[] = [];
  let parent = place.root;
  try {
    for (const name of place.path.split(sep).slice(0, -1)) {
      const next = join(parent, name);
      if (create) await mkdir(next).catch((error) => codeOf(error) === "EEXIST" || Promise.reject(error));
      const handle = await open(next, constants.O_DIRECTORY | constants.O_NOFOLLOW);
      opened.push(handle);
      parent = process.platform === "linux" ? `/proc/self/fd/${handle.fd}` : next;
    }
    return await use(parent);
  } finally {
    await Promise.all(opened.map((handle) => handle.close()));
  }
}
