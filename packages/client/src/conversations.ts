import type { Cancelled, ConversationQuery, Transcript, TranscriptMessage } from "#contracts";
import { path, type Transport } from "./transport.ts";

/** Every message so far, oldest first. */
export async function transcript(transport: Transport, id: string, query?: ConversationQuery) {
  const messages: TranscriptMessage[] = [];
  let after: string | undefined;
  do {
    const call = { path: path`conversations/${id}/messages`, query: { ...query, after } };
    const page: Transcript = await transport.json(call);
    messages.push(...page.messages);
    after = page.next;
  } while (after);
  return messages;
}

export function cancelConversation(transport: Transport, id: string, query?: ConversationQuery) {
  return transport.json<Cancelled>({ method: "POST", path: path`conversations/${id}/cancel`, query });
}
