import { RUNTIME_TOOLS, type RunEvent } from "#contracts";
import { approvalIdOf } from "../view.ts";
import type { ChatPart, QuestionPart, ToolPart } from "./parts.ts";

type Seen = {
  /** The turn's parts so far, by id. */
  parts: ReadonlyMap<string, ChatPart>;
  /** The event is the turn's own. Of a child's calls, only those that wait for a person are shown. */
  isOwn: boolean;
  showsDetailsOf(tool: string): boolean;
};

/** A call's part after this event, if the event changes it. */
export function callAfter(event: RunEvent, seen: Seen): ToolPart | QuestionPart | undefined {
  const callId = "callId" in event.data && event.data.callId;
  if (!callId) return undefined;
  const id = approvalIdOf(event.runId, callId);
  const part = seen.parts.get(id);
  if (event.type === "input.requested")
    return { type: "question", id, text: event.data.question, open: true };
  if (part?.type === "question") {
    const isClosed = event.type === "message.received" || event.type === "tool.finished";
    return isClosed ? { ...part, open: false } : undefined;
  }

  const call = part?.type === "tool" ? part : undefined;
  switch (event.type) {
    case "tool.requested": {
      const { tool, origin, arguments: input } = event.data;
      const isWork =
        seen.isOwn && (origin === "model" || origin === "task") && tool !== RUNTIME_TOOLS.askUser;
      if (!isWork) return undefined;
      return { type: "tool", id, tool, status: "running", ...(seen.showsDetailsOf(tool) && { input }) };
    }
    case "approval.requested": {
      const { tool, approver = "operator", arguments: input } = event.data;
      const shown = (approver === "user" || call?.input !== undefined) && { input };
      return { type: "tool", id, tool, status: "awaiting_approval", ...shown, approval: { approver } };
    }
    case "approval.decided": {
      const { decision } = event.data;
      return call?.approval && { ...call, status: "running", approval: { ...call.approval, decision } };
    }
    case "tool.finished": {
      const { status, observation: output } = event.data;
      return call && { ...call, status, ...(seen.isOwn && seen.showsDetailsOf(call.tool) && { output }) };
    }
    default:
      return undefined;
  }
}
