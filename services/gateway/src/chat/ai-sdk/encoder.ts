import type { UIMessageChunk } from "ai";
import { type ChatPart, wordsOfEnd } from "#state";
import { BROKE_OFF, type Encoder, type Ending, type Reply } from "../stream.ts";
import { aboutTurn, type UiPart, uiPartsOf } from "./messages.ts";

/** `known` are the texts that the client has. With `quiet`, a turn that failed raises no error in it. */
export function aiSdkEncoder(
  { runId, id: messageId }: Reply,
  { known, quiet }: { known?: Set<string>; quiet?: boolean },
): Encoder<UIMessageChunk> {
  return {
    headers: { "x-vercel-ai-ui-message-stream": "v1" },
    trailer: "data: [DONE]\n\n",
    had: (part) => (known?.has(part.id) ? part : undefined),
    open: () => [{ type: "start", messageId, messageMetadata: aboutTurn(runId) }],
    change(part, before) {
      const voided = before?.type === "output" && part.type === "withdrawn";
      const chunks = uiPartsOf(part).flatMap((next) => chunksOf(next, before));
      return voided ? [{ type: "data-output", id: part.id, data: null }, ...chunks] : chunks;
    },
    close: (ending) => closing(runId, ending, quiet),
  };
}

/** The client puts a call or data in the place of the one with its id. To a text it can only add. */
function chunksOf(part: UiPart, before: ChatPart | undefined): UIMessageChunk[] {
  if (part.type === "text") return textChunks(part, before);
  if (!("toolCallId" in part)) return [part];
  const { type, toolCallId, input, providerExecuted } = part;
  const toolName = type.slice("tool-".length);
  const called = { type: "tool-input-available", toolCallId, toolName, input, providerExecuted } as const;
  const opening = before ? [] : [called];
  switch (part.state) {
    case "input-available":
      return [called];
    case "approval-requested":
      return [called, { type: "tool-approval-request", toolCallId, approvalId: part.approval.id }];
    case "output-available":
      return [...opening, { type: "tool-output-available", toolCallId, output: part.output }];
    case "output-error":
      return [...opening, { type: "tool-output-error", toolCallId, errorText: part.errorText }];
    case "output-denied":
      return [...opening, { type: "tool-output-denied", toolCallId }];
  }
}

/** The protocol can't take text back, so withdrawn text gets a notice at its end, and is marked as withdrawn. */
function textChunks(
  { text, state, providerMetadata }: Extract<UiPart, { type: "text" }>,
  before: ChatPart | undefined,
): UIMessageChunk[] {
  if (before?.type === "question") return [];
  const { id, kind } = providerMetadata.surety;
  const shown = before?.type === "text" ? before.text : undefined;
  const delta = shown === undefined ? text : kind === "withdrawn" ? `\n\n${text}` : text.slice(shown.length);
  return [
    ...(shown === undefined ? [{ type: "text-start", id, providerMetadata } as const] : []),
    ...(delta ? [{ type: "text-delta", id, delta } as const] : []),
    ...(state === "done" ? [{ type: "text-end", id, providerMetadata } as const] : []),
  ];
}

function closing(runId: string, ending: Ending, quiet = false): UIMessageChunk[] {
  if (ending.type === "broke_off") return [{ type: "error", errorText: BROKE_OFF }];
  if (ending.type !== "finished")
    return [{ type: "finish", finishReason: ending.type === "awaits_user" ? "tool-calls" : "other" }];
  const { outcome } = ending.result;
  const finish = { type: "finish", messageMetadata: aboutTurn(runId, ending.result) } as const;
  if (outcome === "completed") return [{ ...finish, finishReason: "stop" }];
  if (outcome === "cancelled") return [{ ...finish, finishReason: "other" }];
  const error = { type: "error", errorText: wordsOfEnd(outcome) } as const;
  return [{ ...finish, finishReason: "error" }, ...(quiet ? [] : [error])];
}
