import { brief, messageOf } from "#base";
import { BASELINE, Baseline, type ToolContext, type ToolResult } from "#contracts";
import { EXPIRY_MARGIN_MS, isOwnWork, rootRunIdOf } from "#state";
import type { Job } from "./job.ts";

/** It never throws, and gives up before the attempt expires: the write has happened, and must be recorded. */
export async function filesAfter(
  job: Job,
  context: ToolContext,
  endsAt: number,
): Promise<Pick<ToolResult, "files" | "filesChange"> | undefined> {
  const { executor, run, call, tool } = job;
  const { runtime, folders, secrets } = executor;
  if (!run.input.source || tool.folder !== "write" || !isOwnWork(call)) return undefined;
  let seenAt = runtime.clock.now();
  try {
    const root = run.input.parent
      ? await runtime.runs.load({ workspaceId: run.workspaceId, runId: rootRunIdOf(run) })
      : run;
    const scan = root?.baseline?.findings.find((finding) => finding.tool === BASELINE);
    const baseCommit = root?.survey?.baseCommit;
    if (!root || !scan || !baseCommit) throw new Error("The run had no baseline.");
    const last = run.checkpoint ?? root.checkpoint;
    // Checkpoints are ordered by time, and the last may be from a machine whose clock is ahead.
    seenAt = Math.max(seenAt, (last?.seenAt ?? 0) + 1);
    const terms = {
      baseCommit,
      baseline: Baseline.parse(scan.result.facts).snapshot,
      byChecks: root.byChecks,
      last,
    };
    const signal = AbortSignal.timeout(Math.max(0, Math.ceil(endsAt + EXPIRY_MARGIN_MS / 2 - seenAt)));
    const {
      tree,
      from,
      patch,
      seriesBytes = 0,
    } = await folders.workSoFar(root, terms, { ...context, signal });
    return tree && from
      ? { filesChange: { seenAt, patch, from, tree, seriesBytes } }
      : { files: { seenAt, patch, tree } };
  } catch (error) {
    return { files: { seenAt, problem: brief(secrets.mask(messageOf(error)), 300) } };
  }
}
