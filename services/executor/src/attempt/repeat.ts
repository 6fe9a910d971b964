import { findCall, findTask, isOwnWork, type RunState } from "#state";
import type { Job } from "./job.ts";

/** Whether the call could repeat a write of failed or superseded work. A child takes up its parent's work. */
export async function redoesAWrite({ executor, run, call, tool, args }: Job): Promise<boolean> {
  async function isRedone(state: RunState, taskId = ""): Promise<boolean> {
    if (findTask(state, taskId)?.mayRepeat?.includes(tool.name)) return true;
    const { parent } = state.input;
    if (!parent) return false;
    const above = await executor.runtime.runs.load({ workspaceId: run.workspaceId, runId: parent.runId });
    return above !== undefined && isRedone(above, findCall(above, parent.callId)?.taskId);
  }
  return isOwnWork(call) && tool.effect(args) !== "read" && isRedone(run, call.taskId);
}
