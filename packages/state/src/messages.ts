import { brief } from "#base";
import { type EventData, type MessageBlock, ROOT_TASK, type ToolResult } from "#contracts";
import type { Call, RunState } from "./run.ts";
import { withTask } from "./tasks.ts";
import { describeBlocks } from "./transcript.ts";
import { awaitsApproval } from "./work.ts";

const MAX_MESSAGES = 5;
const MAX_MESSAGE_CHARS = 1_000;

export function forApprover(message: readonly MessageBlock[]): string {
  return brief(describeBlocks(message), MAX_MESSAGE_CHARS);
}

export function received(run: RunState, { message, callId, input }: EventData<"message.received">): RunState {
  const next = input ? { ...run, took: [...(run.took ?? []), input] } : run;
  const messages = [...(run.messages ?? []), forApprover(message)].slice(-MAX_MESSAGES);
  if (callId) return run.calls.some(awaitsApproval) ? { ...next, messages } : next;
  return withTask({ ...next, messages }, ROOT_TASK, { unread: true, unreadMessage: true });
}

/** The model that reads messages made this call, and can still take it back. */
export function canWithdraw({ taskId, origin, attempts }: Call): boolean {
  return taskId === ROOT_TASK && origin === "model" && attempts === 0;
}

/** The result of a call that needs approval, and that its model made without the newest message. */
export const WITHDRAWN: ToolResult = {
  status: "cancelled",
  observation:
    "This call needs approval and was not carried out, because a message arrived first. Read the message, and make the call again only if it is still wanted.",
};
