import { existsSync, readFileSync, realpathSync, rmSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { isWithin } from "#folders";

/** As deep as git follows alternates. */
const MAX_ALTERNATES_DEPTH = 5;
const MAX_POINTER_BYTES = 64 * 1024;

/** A part of the folder's repository. `pointer` is the file or symlink that leads git to it. */
type Named = { kind: "gitDir" | "objects"; path: string; pointer: string };
export type GitPart = Named & { real: string };

export type GitLayout = {
  /** The top of the work tree: the folder, or one above it. */
  top: string;
  /** Those outside the folder. The work tree's own git directory is first, if it is among them. */
  parts: GitPart[];
};

/** Follows `.git`, `commondir` and alternates as git does. It runs no git, since a command wrote in the folder. */
function gitLayoutOf(root: string): GitLayout {
  let top = root;
  while (!existsSync(join(top, ".git")) && top !== dirname(top)) top = dirname(top);
  const dotGit = join(top, ".git");
  const [link] = linesOf(dotGit).filter((line) => line.startsWith("gitdir: "));
  const own = link ? resolve(top, link.slice("gitdir: ".length)) : dotGit;
  if (!existsSync(join(own, "HEAD"))) return { top, parts: [] };

  const redirect = join(own, "commondir");
  const common = resolve(own, linesOf(redirect)[0] ?? ".");
  const objects = join(common, "objects");
  const isShared = common !== own && existsSync(join(common, "HEAD"));
  const named: Named[] = [
    { kind: "gitDir", path: own, pointer: dotGit },
    ...(isShared ? [{ kind: "gitDir" as const, path: common, pointer: redirect }] : []),
    ...objectStores(objects, objects, new Set()),
  ];
  const parts = named.map((part) => ({ ...part, real: realpathSync(part.path) }));
  return { top, parts: parts.filter(({ real }) => !isWithin(real, root)) };
}

function objectStores(path: string, pointer: string, seen: Set<string>, depth = 0): Named[] {
  if (depth > MAX_ALTERNATES_DEPTH || seen.has(path) || !existsSync(join(path, "pack"))) return [];
  seen.add(path);
  const list = join(path, "info", "alternates");
  const alternates = linesOf(list).filter((line) => !line.startsWith("#"));
  return [
    { kind: "objects", path, pointer },
    ...alternates.flatMap((line) => objectStores(resolve(path, line), list, seen, depth + 1)),
  ];
}

/** None for anything but a small, plain file: reading a pipe would never end. */
export function linesOf(path: string, maxBytes = MAX_POINTER_BYTES): string[] {
  const stats = existsSync(path) ? statSync(path) : undefined;
  return stats?.isFile() && stats.size <= maxBytes
    ? readFileSync(path, "utf8").split(/\r?\n/).filter(Boolean)
    : [];
}

const inUse = new Map<string, { layout: GitLayout; commands: number }>();

/**
 * A command must not choose what the next one sees, as by writing a `.git` file that names another repository.
 * So commands that overlap share the layout from before the first, and a pointer that they add is removed.
 */
export async function withGitLayout<Result>(root: string, use: (layout: GitLayout) => Promise<Result>) {
  const shared = inUse.get(root) ?? { layout: gitLayoutOf(root), commands: 0 };
  inUse.set(root, shared);
  shared.commands += 1;
  try {
    return await use(shared.layout);
  } finally {
    removeNewPointers(root, shared.layout);
    if (--shared.commands === 0) inUse.delete(root);
  }
}

function removeNewPointers(root: string, before: GitLayout): void {
  const isInFolder = (path: string) => isWithin(realpathSync(dirname(path)), root);
  const isNew = ({ real, pointer }: GitPart) =>
    isInFolder(pointer) && !before.parts.some((part) => part.real === real);
  for (let added; (added = gitLayoutOf(root).parts.find(isNew)); ) rmSync(added.pointer, { recursive: true });
}
