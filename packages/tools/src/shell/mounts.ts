import { existsSync, lstatSync, mkdirSync, realpathSync, statSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { baseOf } from "#base";
import type { FolderRules, Mount } from "#contracts";
import { destinationOf, isWithin } from "#folders";
import type { GitView } from "./git-view.ts";

/** The parts of .git that name programs, which git would later run outside the sandbox. */
const GIT_SETTINGS = ["config", "config.worktree", "hooks", "modules", "worktrees"];

const writable = (path: string) => ["--bind", path, path];
const readOnly = (path: string) => ["--ro-bind", path, path];
const mountOf = ({ from, to, writable }: Mount) =>
  from ? [writable ? "--bind" : "--ro-bind", from, to] : ["--tmpfs", to];
const masked = (path: string) =>
  statSync(path).isDirectory() ? ["--tmpfs", path, "--remount-ro", path] : ["--ro-bind", "/dev/null", path];

/** Bubblewrap's arguments for all that a command sees. A later mount covers an earlier one. */
export async function mounts(
  root: string,
  readable: string[],
  rules: FolderRules,
  view: GitView,
): Promise<string[]> {
  const hidden = rules.hidden.filter((path) => existsSync(path)).map((path) => realpathSync(path));
  const secrets = hidden.filter((path) => !hidden.some((other) => covers(other, path, root)));
  const inner = secrets.filter((path) => isWithin(path, root));
  const outer = secrets.filter((path) => !isWithin(path, root));

  const outside = [...readable.flatMap((path) => outsideMounts(path, outer)), ...view.mounts];
  // A room was made without what is hidden, and nothing in it lasts, so all of it may be written.
  if (rules.room)
    return [...outside, "--bind", rules.room.dir, root, ...rules.room.mounts.flatMap(mountOf), ...view.seal];

  const open = rules.confineTo ? await ownFolders(root, rules.confineTo) : [root];
  const isOpen = (path: string) => open.some((folder) => isWithin(path, folder));
  const foreign = (await basesOf(root, rules.foreign)).filter((path) => existsSync(path));
  const git = gitMounts(root, isOpen);
  // A mount point can't be renamed, so what is hidden can't be moved into sight for the next command.
  const anchors = inner.flatMap((path) => foldersBetween(root, path)).filter(isOpen);

  return [
    ...outside,
    ...(open.includes(root) ? [] : readOnly(root)),
    ...[...new Set([...open, ...anchors])].sort().flatMap(writable),
    ...git,
    ...foreign.flatMap(readOnly),
    ...inner.flatMap(masked),
    ...view.seal,
  ];
}

/** Whether masking `outer` already masks `inner`. The folder is mounted over a mask that holds it. */
function covers(outer: string, inner: string, root: string): boolean {
  return outer !== inner && isWithin(inner, outer) && isWithin(outer, root) === isWithin(inner, root);
}

function outsideMounts(path: string, secrets: string[]): string[] {
  const real = realpathSync(path);
  if (secrets.some((secret) => isWithin(real, secret))) return [];
  const masks = secrets
    .filter((secret) => isWithin(secret, real))
    .map((secret) => join(path, relative(real, secret)))
    // Left writable, because the folder's mount point may have to be made in it.
    .flatMap((secret) => (statSync(secret).isDirectory() ? ["--tmpfs", secret] : masked(secret)));
  return [...readOnly(path), ...masks];
}

/** Mounts know no wildcards, so a glob stands for the folder before its first one, made if need be. */
async function basesOf(root: string, globs: readonly string[]): Promise<string[]> {
  const bases: string[] = [];
  for (const glob of globs) {
    const base = await destinationOf(join(root, baseOf(glob)));
    if (!isWithin(base, root)) continue;
    if (/[*?{]|\/$/.test(glob) && !existsSync(base)) mkdirSync(base, { recursive: true });
    bases.push(base);
  }
  return bases;
}

/** To create a file that the scope names, a command needs the folder above it. */
async function ownFolders(root: string, scope: readonly string[]): Promise<string[]> {
  const nearest = (path: string): string => (existsSync(path) ? path : nearest(dirname(path)));
  return (await basesOf(root, scope)).map(nearest);
}

function gitMounts(root: string, isOpen: (path: string) => boolean): string[] {
  const kindOf = (path: string) => lstatSync(path, { throwIfNoEntry: false });
  const git = join(root, ".git");
  const stats = kindOf(git);
  if (!stats || stats.isSymbolicLink() || !isOpen(git)) return [];
  if (!stats.isDirectory()) return readOnly(git);
  if (!kindOf(join(git, "hooks"))) mkdirSync(join(git, "hooks"), { recursive: true });
  const settings = GIT_SETTINGS.map((name) => join(git, name)).filter((path) => kindOf(path));
  // A symlink can't be held in place by a mount, so then all of .git is.
  if (settings.some((path) => kindOf(path)?.isSymbolicLink())) return readOnly(git);
  return [...writable(git), ...settings.flatMap(readOnly)];
}

function foldersBetween(root: string, path: string): string[] {
  const parent = dirname(path);
  return path === root || parent === root ? [] : [...foldersBetween(root, parent), parent];
}
