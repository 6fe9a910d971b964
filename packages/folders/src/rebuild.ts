import type { BaselineArguments, Source, ToolContext } from "#contracts";
import { checkOut, type Supplies } from "./checkout.ts";
import { recordBaseline } from "./inspect.ts";
import { restoreWork } from "./restore.ts";
import { nameSnapshot } from "./snapshot/snapshot.ts";
import { removeTree, replaceFile, runFiles } from "./volume.ts";

/** A moment in a checkout's past: the work up to it, and the baseline that a run of its tree took then. */
export type Stage = {
  series: Uint8Array;
  baseline?: { runId: string; args: BaselineArguments; snapshot: string };
};

/** Makes a lost checkout again, at `source.ref`, and takes it through the stages in order. */
export async function rebuild(supplies: Supplies, source: Source, stages: Stage[], context: ToolContext) {
  const filesOf = (runId: string) => runFiles(supplies.volume, { ...context, runId });
  const files = filesOf(context.runId);
  // It may have been here before it moved away.
  for (const runId of [context.runId, ...stages.flatMap(({ baseline }) => baseline?.runId ?? [])])
    await removeTree(filesOf(runId).home);
  const baseCommit = await checkOut(supplies, source, context);

  let from = baseCommit;
  for (const { series, baseline } of stages) {
    from = await restoreWork(files, { baseCommit, from }, series, context);
    if (!baseline) continue;
    const own = filesOf(baseline.runId);
    const { snapshot } = await recordBaseline(own, baseline.args, context);
    // A setup need not write the same bytes twice, and the log knows the baseline by its first id.
    await nameSnapshot(own, baseline.snapshot, snapshot);
    await replaceFile(own.rebuilt, "");
  }
}
