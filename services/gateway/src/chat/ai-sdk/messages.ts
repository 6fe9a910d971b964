import type { UIMessage } from "ai";
import { RUNTIME_TOOLS, type RunResult, type TranscriptMessage } from "#contracts";
import { type ChatPart, type ToolPart, wordsOf } from "#state";
import type { Entry } from "../transcript.ts";
import { metadataOf, operatorsApprovalOf } from "../wording.ts";

export type UiPart = TranscriptMessage["parts"][number];

/** These stay open while a call below them waits. As calls, they would keep the client from sending its approval. */
const ENCLOSING: string[] = [RUNTIME_TOOLS.delegate, RUNTIME_TOOLS.handoff, RUNTIME_TOOLS.updatePlan];

export function uiMessageOf({ message: { id, role, parts }, turn, userId }: Entry): TranscriptMessage {
  const result = id === turn.messages.at(-1)?.id ? turn.result : undefined;
  const metadata = role === "user" ? { runId: turn.runId, userId } : aboutTurn(turn.runId, result);
  const message = { id, role, metadata, parts: parts.flatMap(uiPartsOf) };
  return message satisfies UIMessage;
}

export function aboutTurn(runId: string, result?: RunResult): TranscriptMessage["metadata"] {
  return { runId, ...(result && { outcome: result.outcome, stopReason: result.stopReason }) };
}

export function uiPartsOf(part: ChatPart): UiPart[] {
  const { id } = part;
  if (part.type === "output") return [{ type: "data-output", id, data: part.value }];
  if (part.type === "file") return [{ type: "data-file", id, data: part.artifact }];
  if (part.type === "tool") {
    const { tool, status } = part;
    if (ENCLOSING.includes(tool)) return [{ type: "data-progress", id, data: { tool, status } }];
    const data = operatorsApprovalOf(part);
    return data ? [callOf(part), { type: "data-approval", id, data }] : [callOf(part)];
  }
  const state = part.type === "text" ? part.state : "done";
  return [{ type: "text", text: wordsOf(part), state, providerMetadata: metadataOf(part) }];
}

/** `providerExecuted` keeps a client from running the tool itself. */
function callOf({ id, tool, status, input = {}, output, approval }: ToolPart): UiPart {
  const call = { type: `tool-${tool}`, toolCallId: id, input, providerExecuted: true } as const;
  if (status === "awaiting_approval" && approval?.approver === "user")
    return { ...call, state: "approval-requested", approval: { id } };
  if (status === "awaiting_approval" || status === "running") return { ...call, state: "input-available" };
  if (status === "ok") return { ...call, state: "output-available", output: output ?? null };
  if (status === "denied") return { ...call, state: "output-denied", approval: { id, approved: false } };
  return { ...call, state: "output-error", errorText: output ?? status };
}
