import type { ArtifactRef, Checkpoint, RunEvent, ToolResult } from "#contracts";
import { ownEvents } from "./fork/history.ts";

/* A checkout can be lost, and goes when its run ends. The log keeps its work, as a checkpoint after each write. */

export function checkpointOf({ files, filesChange }: ToolResult): Checkpoint | undefined {
  return files ?? filesChange;
}

/** A fork's own record begins with all the work before it, so what it inherited is left out. */
export function checkpointsIn(history: readonly RunEvent[]): Checkpoint[] {
  return ownEvents(history).flatMap(({ type, data }) => {
    if (type === "run.forked") return { seenAt: 0, patch: data.patch };
    return (type === "tool.finished" && checkpointOf(data)) || [];
  });
}

/** The patches that lead from the base commit to the newest of a tree's checkpoints, in order. */
export function seriesTo(checkpoints: readonly Checkpoint[]): ArtifactRef[] {
  const kept = checkpoints.filter(({ problem }) => !problem).sort((a, b) => a.seenAt - b.seenAt);
  const series: ArtifactRef[] = [];
  let last = kept.at(-1);
  for (const checkpoint of kept.reverse()) {
    if (checkpoint !== last && checkpoint.tree !== last?.from) continue;
    if (checkpoint.patch) series.push(checkpoint.patch);
    if (!checkpoint.from) return series.reverse();
    last = checkpoint;
  }
  if (last) throw new Error(`The log has no checkpoint of the tree ${last.from}.`);
  return [];
}
