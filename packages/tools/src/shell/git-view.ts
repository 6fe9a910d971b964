import { randomUUID } from "node:crypto";
import {
  copyFileSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, relative } from "node:path";
import { git, isWithin } from "#folders";
import { type GitLayout, linesOf } from "./git-layout.ts";

/** What git needs to read a repository. The config, hooks, logs and FETCH_HEAD may hold credentials. */
const NEEDED =
  /^(HEAD|(ORIG|MERGE|REBASE|REVERT|CHERRY_PICK)_HEAD|index|sharedindex\..*|refs|packed-refs|reftable|objects|info|shallow|commondir)$/;
const CONFIGS = ["config", "config.worktree"];
const HARMLESS_SETTING =
  /^(core\.(repositoryformatversion|bare|worktree|filemode|symlinks|ignorecase|precomposeunicode|autocrlf|eol|sparsecheckout(cone)?)|extensions\.\w+|index\.sparse|branch\.merge|remote\.fetch)$/;
const MAX_CONFIG_BYTES = 2 ** 20;
const FAR_AHEAD = new Date("2100-01-01");

/** Bubblewrap's arguments. `seal` goes after the folder's own mounts, since a git directory may hold the folder. */
export type GitView = { mounts: string[]; seal: string[]; remove(): void };

/** Shows a command, read-only, the parts of its repository that lie outside its folder. */
export async function gitViewOf(
  root: string,
  { top, parts }: GitLayout,
  hidden: readonly string[],
  signal: AbortSignal,
): Promise<GitView> {
  const secrets = hidden.filter((path) => existsSync(path)).map((path) => realpathSync(path));
  const isHidden = (path: string) => secrets.some((secret) => isWithin(realpathSync(path), secret));
  const [first] = parts;
  if (!first || parts.some(({ real }) => isHidden(real))) return { mounts: [], seal: [], remove() {} };

  const scratch = mkdtempSync(join(tmpdir(), "surety-git-"));
  const remove = () => rmSync(scratch, { recursive: true, force: true });
  const index = top === root ? undefined : join(scratch, "index");
  // A folder that merely lies below a repository, as below one of dotfiles, has no claim to its history.
  if (index && !(await narrowIndex({ root, top, gitDir: first.real }, index, signal).catch(() => false)))
    return { mounts: [], seal: [], remove };

  function sourceOf(path: string): string | undefined {
    if (!existsSync(path) || isHidden(path)) return undefined;
    if (index && first && path === join(first.real, "index")) return index;
    if (!CONFIGS.includes(basename(path))) return NEEDED.test(basename(path)) ? path : undefined;
    const copy = join(scratch, randomUUID());
    writeFileSync(copy, harmlessSettings(path));
    return copy;
  }
  // A part is shown where git will look for it. A symlink in the folder leads git to its real place.
  const shown = parts.map((part) => ({ ...part, at: isWithin(part.path, root) ? part.real : part.path }));
  const gitDirs = shown
    .filter(({ kind }) => kind === "gitDir")
    .flatMap(({ real, at }, position) =>
      [real, ...(position === 0 ? submodulesIn(real) : [])].map((dir) => ({
        dir,
        at: join(at, relative(real, dir)),
      })),
    )
    .sort((a, b) => a.at.length - b.at.length);
  const mounts = [
    ...gitDirs.flatMap(({ dir, at }) => [
      ["--tmpfs", at],
      ...readdirSync(dir).map((name) => readOnly(sourceOf(join(dir, name)), join(at, name))),
    ]),
    ...shown.filter(({ kind }) => kind === "objects").map(({ real, at }) => readOnly(real, at)),
    index && first.pointer !== first.path ? readOnly(first.pointer, first.pointer) : [],
  ];
  return { mounts: mounts.flat(), seal: gitDirs.flatMap(({ at }) => ["--remount-ro", at]), remove };
}

/** The user's own git may remove a file, such as MERGE_HEAD, at any moment. */
const readOnly = (source: string | undefined, at: string) => (source ? ["--ro-bind-try", source, at] : []);

/** A submodule's name may have slashes, so its git directory is the first folder with a HEAD. */
function submodulesIn(gitDir: string): string[] {
  const below = (folder: string): string[] =>
    readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isDirectory())
      .map(({ name }) => join(folder, name))
      .flatMap((path) => (existsSync(join(path, "HEAD")) ? [path, ...submodulesIn(path)] : below(path)));
  return existsSync(join(gitDir, "modules")) ? below(join(gitDir, "modules")) : [];
}

/** Only settings that say how to read the repository. An address or a header may hold a token. */
function harmlessSettings(config: string): string {
  let heading = "";
  const kept = linesOf(config, MAX_CONFIG_BYTES).flatMap((line) => {
    heading = /^\s*(\[[^\]]*\])/.exec(line)?.[1] ?? heading;
    const [, setting, key] = /^\s*((\w+)\s*(?:=[^#;\\]*)?)(?:[#;].*)?$/.exec(line) ?? [];
    const section = /^\[(\w+)( "[\w./-]+")?\]$/.exec(heading)?.[1];
    return HARMLESS_SETTING.test(`${section}.${key}`.toLowerCase()) ? [`${heading}\n${setting}\n`] : [];
  });
  return kept.join("");
}

/**
 * Copies the index, and marks the files outside the folder as not checked out: git would call them deleted.
 * False if the repository tracks nothing in the folder.
 */
async function narrowIndex(
  { root, top, gitDir }: { root: string; top: string; gitDir: string },
  copy: string,
  signal: AbortSignal,
): Promise<boolean> {
  const { mtime } = statSync(join(gitDir, "index"));
  copyFileSync(join(gitDir, "index"), copy);
  // This git runs outside the sandbox, so it must start no program. It would run a filter on a file that is
  // as new as the index.
  utimesSync(copy, FAR_AHEAD, FAR_AHEAD);
  const settings = ["core.fsmonitor=false", "core.hooksPath=/dev/null", "core.splitIndex=false"];
  const env = { GIT_DIR: gitDir, GIT_WORK_TREE: top, GIT_INDEX_FILE: copy };
  const run = (args: string[], input?: Buffer[]) =>
    git(["-C", top, ...settings.flatMap((setting) => ["-c", setting]), ...args], { signal, env, input });
  const list = async (magic: string) =>
    (await run(["ls-files", "-z", "--", `:(${magic})${relative(top, root)}/`])).output;

  if ((await list("literal")).length === 0) return false;
  // A file in conflict has no entry that could be marked.
  const { output: unmerged } = await run(["ls-files", "--unmerged"]);
  if (unmerged.length === 0)
    await run(["update-index", "-z", "--skip-worktree", "--stdin"], [await list("literal,exclude")]);
  utimesSync(copy, mtime, mtime);
  return true;
}
