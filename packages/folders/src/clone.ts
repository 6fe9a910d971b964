import { hash } from "node:crypto";
import { appendFile, mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { SuretyError } from "#base";
import { unless } from "./error-codes.ts";
import { GitError, git } from "./git.ts";
import { buildOnce } from "./volume.ts";

/** Files are checked out byte for byte as committed, so a patch between them is a patch of the commit. */
export const NO_CONVERSION = "* -text -ident -filter -working-tree-encoding\n";
/** Git makes no commit without one. */
const AUTHOR = "[user]\nname = Surety\nemail = surety@localhost\n";
/** Clones borrow a mirror's objects, so it may be repacked but never pruned. */
const KEEP_OBJECTS = ["-c", "gc.pruneExpire=never", "-c", "gc.autoDetach=false"];

/** A bare repository at `path`. `name` is what messages call it. */
export type Clone = { name: string; url: string; path: string };

/** Refs always come from the remote. Of the objects, only those that the executor's mirror lacks. */
export async function clone({ name, url, path }: Clone, mirrors: string, signal: AbortSignal): Promise<void> {
  const mirror = join(mirrors, hash("sha256", url));
  await buildOnce(mirror, (draft) => git(["init", "--quiet", "--bare", "--template=", draft], { signal }));
  // Without --no-local, git copies a local repository's files while others may be repacking them.
  const options = ["--quiet", "--bare", "--no-local", "--template=", "--origin=origin"];
  await git(["clone", ...options, "--reference-if-able", mirror, "--", url, path], {
    signal,
    asOperator: true,
  }).catch((error: unknown) => {
    if (!(error instanceof GitError)) throw error;
    throw new SuretyError(
      "repository_unreachable",
      `Can't clone the repository "${name}" (${error.message}). Check its url, and that the executor may read it.`,
    );
  });
  // This fails while another run holds a ref's lock, and then that run brings the mirror up to date.
  const update = ["fetch", "--quiet", "--prune", "--no-tags", "--", path, "+refs/heads/*:refs/heads/*"];
  await git(["--git-dir", mirror, ...KEEP_OBJECTS, ...update], { signal }).catch(unless("git_failed"));
}

export async function findCommit({ name, path }: Clone, ref: string, signal: AbortSignal): Promise<string> {
  const attempt = (args: string[], asOperator = false) =>
    git(["--git-dir", path, ...args], { signal, asOperator }).then(
      ({ output }) => output.toString().trim(),
      unless("git_failed"),
    );
  const resolve = (name: string) =>
    attempt(["rev-parse", "--verify", "--end-of-options", `${name}^{commit}`]);

  let commit = await resolve(ref);
  // A clone brings branches and tags. A pull request's ref, or a commit on none of them, is asked for.
  if (!commit && /^(refs\/[\w./-]+|[0-9a-f]{40})$/.test(ref)) {
    await attempt(["fetch", "--quiet", "--no-auto-gc", "--", "origin", ref], true);
    commit = await resolve("FETCH_HEAD");
  }
  if (commit && /^[0-9a-f]{40}$/.test(commit)) return commit;
  throw new SuretyError(
    "unknown_ref",
    `The repository "${name}" has no commit at "${ref}". Give a branch, a tag or a SHA-1 commit id as source.ref.`,
  );
}

/** A repository of its own, sharing no file with the clone, so git works where only `dir` is seen. */
export async function makeWorkingCopy({ path }: Clone, commit: string, dir: string, signal: AbortSignal) {
  const inCopy = (...args: string[]) => git(["-C", dir, ...args], { signal });
  await git(["init", "--quiet", "--template=", dir], { signal });
  await mkdir(join(dir, ".git", "info"));
  await writeFile(join(dir, ".git", "info", "attributes"), NO_CONVERSION);
  await appendFile(join(dir, ".git", "config"), AUTHOR);
  await inCopy("fetch", "--quiet", "--keep", "--update-shallow", "--no-auto-gc", "--", path, commit);
  await inCopy("checkout", "--quiet", "--detach", commit);
}
