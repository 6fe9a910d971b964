import { deltasOf, type ReplyStream, type WireReply } from "./wire-reply.ts";

type Event = { type: string } & Record<string, unknown>;

export function responseObject(reply: WireReply) {
  const { finish, usage } = reply;
  return {
    id: `resp_${reply.serial}`,
    object: "response",
    created_at: 0,
    model: reply.model,
    status: finish ? "incomplete" : "completed",
    incomplete_details: finish ? { reason: finish === "length" ? "max_output_tokens" : finish } : null,
    error: null,
    output: outputItems(reply),
    usage: usage && {
      input_tokens: usage.inputTokens,
      output_tokens: usage.outputTokens,
      total_tokens: usage.inputTokens + usage.outputTokens,
      input_tokens_details: {
        cached_tokens: usage.cachedTokens ?? 0,
        cache_write_tokens: usage.cacheWriteTokens,
      },
    },
  };
}

export function responseEvents(reply: WireReply): ReplyStream {
  const response = responseObject(reply);
  const started = { ...response, status: "in_progress", incomplete_details: null, output: [], usage: null };
  const events: Event[] = [
    { type: "response.created", response: started },
    ...response.output.flatMap(itemEvents),
    { type: `response.${response.status}`, response },
  ];
  const lines = events.map(
    (event, index) =>
      `event: ${event.type}\ndata: ${JSON.stringify({ ...event, sequence_number: index })}\n\n`,
  );
  return { content: lines.slice(0, -1), ending: lines.slice(-1) };
}

function outputItems({ serial, text, calls }: WireReply) {
  const content = [{ type: "output_text", text, annotations: [] }];
  const message = { type: "message" as const, id: `msg_${serial}`, role: "assistant", content };
  const items = calls.map(({ id, ...called }, index) => ({
    type: "function_call" as const,
    id: `fc_${serial}_${index}`,
    call_id: id,
    ...called,
  }));
  return [...(text ? [message] : []), ...items];
}

function itemEvents(item: ReturnType<typeof outputItems>[number], index: number): Event[] {
  const added = (empty: object) => ({ type: "response.output_item.added", item: { ...item, ...empty } });
  const deltas = (type: string, text: string) =>
    deltasOf(text).map((delta) => ({ type, item_id: item.id, delta }));
  const growth =
    item.type === "function_call"
      ? [added({ arguments: "" }), ...deltas("response.function_call_arguments.delta", item.arguments)]
      : [
          added({ content: [] }),
          ...item.content.flatMap((part, content_index) =>
            [
              { type: "response.content_part.added", item_id: item.id, part: { ...part, text: "" } },
              ...deltas("response.output_text.delta", part.text),
            ].map((event) => ({ ...event, content_index })),
          ),
        ];
  return [...growth, { type: "response.output_item.done", item }].map((event) => ({
    ...event,
    output_index: index,
  }));
}
