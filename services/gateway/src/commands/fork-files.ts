import type { EventData, RunEvent, ToolResult } from "#contracts";
import type { Runtime } from "#runtime";
import { ownEvents } from "#state";
import { historyOf } from "../history.ts";

type Scan = NonNullable<ToolResult["files"]>;

const CUT_SHORT: ToolResult["status"][] = ["timeout", "interrupted", "unknown"];

const writesFiles = ({ folder, origin }: EventData<"tool.requested">) =>
  folder === "write" && origin !== "check";

/** The last scan of the run's checkout, by the run or by a child. */
export async function lastScan(runtime: Runtime, history: RunEvent[]): Promise<Scan | undefined> {
  return (await scansIn(runtime, history)).sort((a, b) => a.seenAt - b.seenAt).at(-1);
}

/** A fork's own record begins with all the work before it, so what it inherited needs no reading. */
async function scansIn(runtime: Runtime, history: RunEvent[]): Promise<Scan[]> {
  const [first] = history;
  if (first?.type !== "run.accepted" || !first.data.source) return [];
  const scans: Scan[] = [];
  const writes = new Set(
    history.flatMap(({ type, data }) => (type === "tool.requested" && writesFiles(data) ? data.callId : [])),
  );
  for (const { type, data, at, workspaceId } of ownEvents(history)) {
    if (type === "run.forked") scans.push({ seenAt: 0, patch: data.patch });
    if (type === "tool.finished" && data.files) scans.push(data.files);
    else if (type === "tool.finished" && writes.has(data.callId) && CUT_SHORT.includes(data.status))
      scans.push({
        seenAt: at,
        problem: `Call ${data.callId} was cut short, and may have left part of its work.`,
      });
    if (type === "child.finished")
      scans.push(...(await scansIn(runtime, await historyOf(runtime, { workspaceId, runId: data.runId }))));
  }
  return scans;
}
