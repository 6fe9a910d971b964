import type { EventData, RunEvent, ToolResult } from "#contracts";
import type { Runtime } from "#runtime";
import { ownEvents } from "#state";
import { historyOf } from "../history.ts";

type Look = NonNullable<ToolResult["files"]>;

const CUT_SHORT: ToolResult["status"][] = ["timeout", "interrupted", "unknown"];

const writesFiles = ({ folder, origin }: EventData<"tool.requested">) =>
  folder === "write" && origin !== "check";

/** The last look at the run's checkout, by the run or by a child. */
export async function lastLook(runtime: Runtime, history: RunEvent[]): Promise<Look | undefined> {
  return (await looksIn(runtime, history)).sort((a, b) => a.seenAt - b.seenAt).at(-1);
}

/** A fork's own record begins with all the work before it, so what it inherited needs no reading. */
async function looksIn(runtime: Runtime, history: RunEvent[]): Promise<Look[]> {
  const [first] = history;
  if (first?.type !== "run.accepted" || !first.data.source) return [];
  const looks: Look[] = [];
  const writes = new Set(
    history.flatMap(({ type, data }) => (type === "tool.requested" && writesFiles(data) ? data.callId : [])),
  );
  for (const { type, data, at, workspaceId } of ownEvents(history)) {
    if (type === "run.forked") looks.push({ seenAt: 0, patch: data.patch });
    if (type === "tool.finished" && data.files) looks.push(data.files);
    else if (type === "tool.finished" && writes.has(data.callId) && CUT_SHORT.includes(data.status))
      looks.push({
        seenAt: at,
        problem: `Call ${data.callId} was cut short, and may have left part of its work.`,
      });
    if (type === "child.finished")
      looks.push(...(await looksIn(runtime, await historyOf(runtime, { workspaceId, runId: data.runId }))));
  }
  return looks;
}
