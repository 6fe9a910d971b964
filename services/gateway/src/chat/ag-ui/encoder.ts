import type { Event, Interrupt, Message } from "@ag-ui/core";
import { z } from "zod";
import { isRecord } from "#base";
import { type Ask, type ChatPart, wordsOfEnd } from "#state";
import { BROKE_OFF, type Encoder, type Ending } from "../stream.ts";
import { messagesOfPart, resultIdOf } from "./messages.ts";
import { type AgUiRequest, AnswerPayload, ApprovalPayload, QUESTION } from "./request.ts";

/** With strings in place of the library's enum, so that only its types are needed. */
type Written<Each> = Each extends { type: string } ? Omit<Each, "type"> & { type: `${Each["type"]}` } : never;
export type AgUiEvent = Written<Event>;

/** `history` is all that comes before the reply. A snapshot gives it to a client that has more or less than that. */
export function agUiEncoder(request: AgUiRequest, history: Message[]): Encoder<AgUiEvent> {
  const { threadId, runId, messages, state } = request;
  const has = new Set(messages.map(({ id }) => id));
  const snapshot = (shown: Iterable<ChatPart>): AgUiEvent => ({
    type: "MESSAGES_SNAPSHOT",
    messages: [...history, ...[...shown].flatMap(messagesOfPart)],
  });
  const stateWith = (output: unknown): AgUiEvent => ({
    type: "STATE_SNAPSHOT",
    snapshot: { ...(isRecord(state) && state), output },
  });

  return {
    had(part) {
      if (!has.has(part.id) || ("state" in part && part.state === "streaming")) return undefined;
      return part.type === "tool" && !has.has(resultIdOf(part)) ? { ...part, status: "running" } : part;
    },
    open(shown) {
      const isInStep = messages.length === history.length && messages.at(-1)?.id === history.at(-1)?.id;
      return [{ type: "RUN_STARTED", threadId, runId }, ...(isInStep ? [] : [snapshot(shown)])];
    },
    change(part, before, shown) {
      if (part.type === "withdrawn" && before?.type === "text")
        return [{ type: "TEXT_MESSAGE_END", messageId: part.id }, snapshot(shown)];
      const events = messagesOfPart(part).flatMap((message) => eventsOf(message, part, before));
      if (part.type === "output") return [stateWith(part.value), ...events];
      return before?.type === "output" ? [stateWith(null), ...events] : events;
    },
    close: (ending) => [closing({ threadId, runId }, ending)],
  };
}

function eventsOf(message: Message, part: ChatPart, before: ChatPart | undefined): AgUiEvent[] {
  const { id: messageId, metadata } = message;
  if (message.role === "activity")
    return [
      { type: "ACTIVITY_SNAPSHOT", messageId, activityType: message.activityType, content: message.content },
    ];
  if (message.role === "tool")
    return [
      { type: "TOOL_CALL_RESULT", messageId, toolCallId: message.toolCallId, content: message.content },
    ];
  if (message.role !== "assistant" || before?.type === "question") return [];

  if (part.type === "tool") {
    // A call is sent again when an approval has revealed its arguments.
    if (before?.type === "tool" && (before.input === undefined) === (part.input === undefined)) return [];
    return (message.toolCalls ?? []).flatMap(({ id: toolCallId, function: called }) => [
      { type: "TOOL_CALL_START", toolCallId, toolCallName: called.name, parentMessageId: messageId },
      { type: "TOOL_CALL_ARGS", toolCallId, delta: called.arguments },
      { type: "TOOL_CALL_END", toolCallId },
    ]);
  }
  const shown = before?.type === "text" ? before.text : undefined;
  const delta = message.content?.slice(shown?.length);
  const goesOn = part.type === "text" && part.state === "streaming";
  return [
    ...(shown === undefined
      ? [{ type: "TEXT_MESSAGE_START", messageId, role: "assistant", metadata } as const]
      : []),
    ...(delta ? [{ type: "TEXT_MESSAGE_CONTENT", messageId, delta } as const] : []),
    ...(goesOn ? [] : [{ type: "TEXT_MESSAGE_END", messageId } as const]),
  ];
}

function closing(run: { threadId: string; runId: string }, ending: Ending): AgUiEvent {
  const finished = { type: "RUN_FINISHED", ...run } as const;
  if (ending.type === "broke_off") return { type: "RUN_ERROR", code: "broke_off", message: BROKE_OFF };
  if (ending.type === "handed_over" || ending.type === "asleep") return finished;
  if (ending.type === "awaits_user")
    return { ...finished, outcome: { type: "interrupt", interrupts: ending.asks.map(interruptOf) } };
  const { outcome, stopReason, output } = ending.result;
  if (outcome === "completed") return { ...finished, result: output ?? undefined };
  if (outcome === "cancelled") return { ...finished, outcome: { type: "cancelled" } };
  return { type: "RUN_ERROR", code: stopReason, message: wordsOfEnd(outcome) };
}

function interruptOf(ask: Ask): Interrupt {
  const { id } = ask;
  if (ask.type === "question") {
    const responseSchema = z.toJSONSchema(AnswerPayload);
    return { id: QUESTION + id, reason: "input_required", message: ask.text, responseSchema };
  }
  const responseSchema = z.toJSONSchema(ApprovalPayload);
  return { id, reason: "tool_call", toolCallId: id, message: `Approve ${ask.tool}?`, responseSchema };
}
