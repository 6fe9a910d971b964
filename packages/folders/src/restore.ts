import { randomUUID } from "node:crypto";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { InspectArguments, ToolContext } from "#contracts";
import { changesBetween, isByChecks } from "./changes.ts";
import { NO_CONVERSION } from "./checkout.ts";
import { patchOf } from "./diff.ts";
import { unless } from "./error-codes.ts";
import { type GitOptions, git } from "./git.ts";
import { loadRounds } from "./inspect.ts";
import { locate } from "./snapshot/paths.ts";
import { rescan } from "./snapshot/scan.ts";
import { loadSnapshot } from "./snapshot/snapshot.ts";
import { type RunFiles, replaceFile } from "./volume.ts";

export type WorkTerms = Pick<InspectArguments, "baseline" | "byChecks"> & { baseCommit: string };

/** The patch that the run would return if it ended now: without ignored files, or what its checks wrote. */
export async function workSoFar(files: RunFiles, terms: WorkTerms, context: ToolContext) {
  const baseline = await loadSnapshot(files, terms.baseline);
  const rounds = await loadRounds(files, terms.byChecks);
  const { snapshot, objects } = await rescan(files, context, baseline);
  const work = changesBetween(baseline, snapshot).filter(
    (change) => !change.ignored && !isByChecks(change, rounds),
  );
  return work.length > 0 ? patchOf(objects, work, { baseCommit: terms.baseCommit, context }) : undefined;
}

/**
 * The patch is applied to the commit, and the files that it changes are then written whole. So it makes no
 * difference what the repository's setup, or an interrupted attempt, has done to them.
 */
export async function restoreWork(
  files: RunFiles,
  baseCommit: string,
  patch: Uint8Array,
  { signal }: ToolContext,
) {
  const env = { GIT_INDEX_FILE: join(files.objects, `index.${randomUUID()}`) };
  const place = ["-C", files.checkout, "--git-dir", files.objects, "--work-tree", files.checkout];
  const run = async (args: string[], input?: GitOptions["input"]) =>
    (await git([...place, ...args], { signal, env, input })).output;
  const changed = (filter: string) =>
    run([
      "diff-index",
      "--cached",
      "-z",
      "--name-only",
      `--diff-filter=${filter}`,
      "--end-of-options",
      baseCommit,
    ]);

  await replaceFile(join(files.objects, "info", "attributes"), NO_CONVERSION);
  await run(["read-tree", "--end-of-options", baseCommit]);
  await run(["apply", "--cached", "--whitespace=nowarn"], [patch]);
  for (const path of (await changed("D")).toString("latin1").split("\0").slice(0, -1))
    await rm(locate(files.checkout, path), { force: true, recursive: true }).catch(unless("ENOTDIR"));
  await run(["checkout-index", "--force", "-z", "--stdin"], [await changed("d")]);
}
