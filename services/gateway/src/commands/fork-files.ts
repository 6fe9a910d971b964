import type { Checkpoint, EventData, RunEvent, ToolResult } from "#contracts";
import type { Runtime } from "#runtime";
import { checkpointOf, checkpointsIn, ownEvents } from "#state";
import { historyOf } from "../history.ts";

const CUT_SHORT: ToolResult["status"][] = ["timeout", "interrupted", "unknown"];

const writesFiles = ({ folder, origin }: EventData<"tool.requested">) =>
  folder === "write" && origin !== "check";

/** The checkpoints of the run and its children, oldest first. A write that left none counts as a problem. */
export async function checkpointsOfTree(runtime: Runtime, history: RunEvent[]): Promise<Checkpoint[]> {
  const [first] = history;
  if (first?.type !== "run.accepted" || !first.data.source) return [];
  const checkpoints = checkpointsIn(history);
  const writes = new Set(
    history.flatMap(({ type, data }) => (type === "tool.requested" && writesFiles(data) ? data.callId : [])),
  );
  for (const { type, data, at, workspaceId } of ownEvents(history)) {
    if (
      type === "tool.finished" &&
      writes.has(data.callId) &&
      CUT_SHORT.includes(data.status) &&
      !checkpointOf(data)
    )
      checkpoints.push({
        seenAt: at,
        problem: `Call ${data.callId} was cut short, and may have left part of its work.`,
      });
    if (type === "child.finished")
      checkpoints.push(
        ...(await checkpointsOfTree(runtime, await historyOf(runtime, { workspaceId, runId: data.runId }))),
      );
  }
  return checkpoints.sort((a, b) => a.seenAt - b.seenAt);
}
