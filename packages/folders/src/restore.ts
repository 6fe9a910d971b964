import { randomUUID } from "node:crypto";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import {
  type Checkpoint,
  type InspectArguments,
  MAX_ARTIFACT_BYTES,
  NEXT_PATCH,
  type ToolContext,
} from "#contracts";
import { changesBetween, isByChecks } from "./changes.ts";
import { NO_CONVERSION } from "./clone.ts";
import { storePatch, wholePatch } from "./diff.ts";
import { unless } from "./error-codes.ts";
import { type GitOptions, git } from "./git.ts";
import { loadRounds } from "./inspect.ts";
import { bytesOf, locate } from "./snapshot/paths.ts";
import { rescan } from "./snapshot/scan.ts";
import { loadSnapshot } from "./snapshot/snapshot.ts";
import { type RunFiles, replaceFile } from "./volume.ts";

/** Up to this size a patch is stored whole, however little it adds to the last. */
const SMALL_PATCH_BYTES = 16 * 1024;

export type WorkTerms = Pick<InspectArguments, "baseline" | "byChecks"> & {
  baseCommit: string;
  /** A checkpoint that the log has. */
  last?: { tree: string; seriesBytes: number };
};

/**
 * The work that the run would return if it ended now: without ignored files, or what its checks wrote. A series
 * begins anew once it is twice as long as the whole patch, which keeps both the storage and a restore linear.
 */
export async function workSoFar(
  files: RunFiles,
  { baseCommit, last, ...terms }: WorkTerms,
  context: ToolContext,
): Promise<Omit<Checkpoint, "seenAt">> {
  const baseline = await loadSnapshot(files, terms.baseline);
  const rounds = await loadRounds(files, terms.byChecks);
  const { snapshot, objects } = await rescan(files, context, baseline);
  const work = changesBetween(baseline, snapshot).filter(
    (change) => !change.ignored && !isByChecks(change, rounds),
  );
  if (work.length === 0) return {};
  const { tree, patch } = await wholePatch(objects, work, baseCommit);
  if (last && patch.length > SMALL_PATCH_BYTES) {
    const maxBytes = Math.min(2 * patch.length, MAX_ARTIFACT_BYTES) - last.seriesBytes;
    // A checkout that was rebuilt has only the trees that led to it.
    const change = await objects
      .diff(last.tree, tree, { binary: true, maxBytes })
      .catch(unless("git_failed"));
    if (change && !change.cut) {
      const seriesBytes = last.seriesBytes + change.output.length;
      return { tree, from: last.tree, patch: storePatch(change.output, context), seriesBytes };
    }
  }
  return { tree, patch: storePatch(patch, context) };
}

/**
 * Applies the series to the commit, and writes whole the files in which the result differs from the tree `from`. So
 * it makes no difference what the repository's setup, or an interrupted attempt, has done to them. Returns the tree.
 */
export async function restoreWork(
  files: RunFiles,
  { baseCommit, from = baseCommit }: { baseCommit: string; from?: string },
  series: Uint8Array,
  { signal }: ToolContext,
): Promise<string> {
  const env = { GIT_INDEX_FILE: join(files.objects, `index.${randomUUID()}`) };
  const place = ["-C", files.checkout, "--git-dir", files.objects, "--work-tree", files.checkout];
  const run = async (args: string[], input?: GitOptions["input"]) =>
    (await git([...place, ...args], { signal, env, input })).output;
  const changed = (filter: string) =>
    run(["diff-index", "--cached", "-z", "--name-only", `--diff-filter=${filter}`, "--end-of-options", from]);

  await replaceFile(join(files.objects, "info", "attributes"), NO_CONVERSION);
  await run(["read-tree", "--end-of-options", baseCommit]);
  for (const patch of Buffer.from(series)
    .toString("latin1")
    .split(new RegExp(`(?<=\n)${NEXT_PATCH}`)))
    if (patch) await run(["apply", "--cached", "--whitespace=nowarn"], [bytesOf(patch)]);
  for (const path of (await changed("D")).toString("latin1").split("\0").slice(0, -1))
    await rm(locate(files.checkout, path), { force: true, recursive: true }).catch(unless("ENOTDIR"));
  await run(["checkout-index", "--force", "-z", "--stdin"], [await changed("d")]);
  return (await run(["write-tree"])).toString().trim();
}
