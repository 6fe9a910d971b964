import { deltasOf, type ReplyStream, type WireReply } from "./wire-reply.ts";

export function chatCompletion(reply: WireReply): object {
  const calls = reply.calls.map(({ id, ...called }) => ({ id, type: "function", function: called }));
  const message = {
    role: "assistant",
    content: reply.text || null,
    tool_calls: calls.length > 0 ? calls : undefined,
  };
  return {
    ...envelope(reply, "chat.completion"),
    choices: [{ index: 0, message, finish_reason: finishReason(reply) }],
    usage: usageOf(reply),
  };
}

export function chatChunks(reply: WireReply): ReplyStream {
  const event = (fields: object) =>
    `data: ${JSON.stringify({ ...envelope(reply, "chat.completion.chunk"), ...fields })}\n\n`;
  const chunk = (delta: object, finish: string | null = null) =>
    event({ choices: [{ index: 0, delta, finish_reason: finish }] });
  const calls = reply.calls.flatMap(({ id, name, arguments: json }, index) => [
    { index, id, type: "function", function: { name, arguments: "" } },
    ...deltasOf(json).map((piece) => ({ index, function: { arguments: piece } })),
  ]);
  return {
    content: [
      chunk({ role: "assistant", content: "" }),
      ...deltasOf(reply.text).map((content) => chunk({ content })),
      ...calls.map((call) => chunk({ tool_calls: [call] })),
    ],
    ending: [
      chunk({}, finishReason(reply)),
      ...(reply.usage ? [event({ choices: [], usage: usageOf(reply) })] : []),
      "data: [DONE]\n\n",
    ],
  };
}

function envelope({ serial, model }: WireReply, object: string): object {
  return { id: `chatcmpl-${serial}`, object, created: 0, model };
}

function finishReason({ finish, calls }: WireReply): string {
  return finish ?? (calls.length > 0 ? "tool_calls" : "stop");
}

function usageOf({ usage }: WireReply): object | undefined {
  if (!usage) return undefined;
  return {
    prompt_tokens: usage.inputTokens,
    completion_tokens: usage.outputTokens,
    total_tokens: usage.inputTokens + usage.outputTokens,
    prompt_tokens_details: {
      cached_tokens: usage.cachedTokens ?? 0,
      cache_write_tokens: usage.cacheWriteTokens,
    },
  };
}
