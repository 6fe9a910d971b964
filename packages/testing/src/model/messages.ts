import { readJson } from "#models";
import { deltasOf, type ReplyStream, type WireReply } from "./wire-reply.ts";

const STOPS = { length: "max_tokens", content_filter: "refusal" };

export function messageObject({ serial, model, text, calls, finish, usage }: WireReply) {
  const { cachedTokens = 0, cacheWriteTokens = 0 } = usage ?? {};
  const uses = calls.map(({ id, name, arguments: json }) => {
    const read = readJson(json);
    return { type: "tool_use", id, name, input: "value" in read ? read.value : json };
  });
  return {
    id: `msg_${serial}`,
    type: "message",
    role: "assistant",
    model,
    content: [...(text ? [{ type: "text", text }] : []), ...uses],
    stop_reason: finish ? STOPS[finish] : calls.length > 0 ? "tool_use" : "end_turn",
    stop_sequence: null,
    usage: usage && {
      input_tokens: usage.inputTokens - cachedTokens - cacheWriteTokens,
      cache_read_input_tokens: cachedTokens,
      cache_creation_input_tokens: cacheWriteTokens,
      output_tokens: usage.outputTokens,
    },
  };
}

export function messageEvents(reply: WireReply): ReplyStream {
  const { stop_reason, usage, ...message } = messageObject(reply);
  const blocks = [
    ...(reply.text
      ? [
          {
            start: { type: "text", text: "" },
            deltas: deltasOf(reply.text).map((text) => ({ type: "text_delta", text })),
          },
        ]
      : []),
    ...reply.calls.map(({ id, name, arguments: json }) => ({
      start: { type: "tool_use", id, name, input: {} },
      deltas: deltasOf(json).map((partial_json) => ({ type: "input_json_delta", partial_json })),
    })),
  ];
  const line = (type: string, fields?: object) =>
    `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`;
  return {
    content: [
      line("message_start", {
        message: {
          ...message,
          content: [],
          stop_reason: null,
          usage: usage && { ...usage, output_tokens: 1 },
        },
      }),
      ...blocks.flatMap(({ start, deltas }, index) => [
        line("content_block_start", { index, content_block: start }),
        ...deltas.map((delta) => line("content_block_delta", { index, delta })),
        line("content_block_stop", { index }),
      ]),
    ],
    ending: [
      line("message_delta", { delta: { stop_reason, stop_sequence: null }, usage }),
      line("message_stop"),
    ],
  };
}
