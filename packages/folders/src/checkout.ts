import { appendFile, mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { brief, clip, SuretyError } from "#base";
import { isToolOutput, type Repository, type Source, type Tool, type ToolContext } from "#contracts";
import { unless } from "./error-codes.ts";
import { GitError, git } from "./git.ts";
import { type RunFiles, removeTree, replaceFile } from "./volume.ts";

export const SETUP_TIMEOUT_MS = 30 * 60_000;

/** Files are checked out byte for byte as committed, so a patch between them is a patch of the commit. */
export const NO_CONVERSION = "* -text -ident -filter -working-tree-encoding\n";
/** Git makes no commit without one. */
const AUTHOR = "[user]\nname = Surety\nemail = surety@localhost\n";

/** Returns the commit. It is recorded last: a checkout that a crash left half made is made anew. */
export async function checkOut(
  files: RunFiles,
  source: Source,
  repository: Repository,
  shell: Tool,
  context: ToolContext,
): Promise<string> {
  const recorded = await readFile(files.baseCommit, "utf8").catch(unless("ENOENT"));
  if (recorded) return recorded;

  await removeTree(files.home);
  await mkdir(files.home, { recursive: true, mode: 0o700 });
  await clone(files, source, repository, context.signal);
  const commit = await findCommit(files, source, context.signal);
  await makeWorkingCopy(files, commit, context.signal);
  if (repository.setup) await runSetup(shell, repository.setup, source, { ...context, dir: files.checkout });
  await replaceFile(files.baseCommit, commit);
  return commit;
}

/** The run's object store starts as this clone, so the base of its patch is out of the agent's reach. */
async function clone(files: RunFiles, source: Source, { url }: Repository, signal: AbortSignal) {
  // Without --no-local, git copies a local repository's files while others may be repacking them.
  const options = ["--quiet", "--bare", "--no-local", "--template=", "--origin=origin"];
  await git(["clone", ...options, "--", url, files.objects], { signal, asOperator: true }).catch(
    (error: unknown) => {
      if (!(error instanceof GitError)) throw error;
      throw new SuretyError(
        "repository_unreachable",
        `Can't clone the repository "${source.repository}" (${error.message}). Check its url in the config, and that the executor may read it.`,
      );
    },
  );
}

async function findCommit(files: RunFiles, { repository, ref = "HEAD" }: Source, signal: AbortSignal) {
  const attempt = (args: string[], asOperator = false) =>
    git(["--git-dir", files.objects, ...args], { signal, asOperator }).then(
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
    `The repository "${repository}" has no commit at "${ref}". Give a branch, a tag or a SHA-1 commit id as source.ref.`,
  );
}

/** A repository of its own, sharing no file with the store, so git works where only the checkout is seen. */
async function makeWorkingCopy({ objects, checkout }: RunFiles, commit: string, signal: AbortSignal) {
  const inCheckout = (...args: string[]) => git(["-C", checkout, ...args], { signal });
  await git(["init", "--quiet", "--template=", checkout], { signal });
  await mkdir(join(checkout, ".git", "info"));
  await writeFile(join(checkout, ".git", "info", "attributes"), NO_CONVERSION);
  await appendFile(join(checkout, ".git", "config"), AUTHOR);
  await inCheckout("fetch", "--quiet", "--keep", "--update-shallow", "--no-auto-gc", "--", objects, commit);
  await inCheckout("checkout", "--quiet", "--detach", commit);
}

async function runSetup(shell: Tool, command: string, source: Source, context: ToolContext) {
  const output = await shell.run(shell.input.parse({ command, timeoutMs: SETUP_TIMEOUT_MS }), context);
  if (!isToolOutput(output) || output.facts?.exitCode === 0) return;
  throw new SuretyError(
    "setup_failed",
    `The setup of the repository "${source.repository}" failed. Fix its command in the config: ${brief(clip(output.text, 1000), 1000)}`,
  );
}
