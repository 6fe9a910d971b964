import type { Message } from "@ag-ui/core";
import type { Shared } from "../../http/route.ts";
import type { Participant } from "../participant.ts";
import type { Reply } from "../stream.ts";
import { conversationFor, transcriptOf } from "../transcript.ts";
import { agUiMessagesOf } from "./messages.ts";
import type { AgUiRequest } from "./request.ts";

/**
 * The messages before a reply, for a snapshot. A client that has the start of the turn is given back its own
 * earlier ones, which spares reading the conversation for every message.
 */
export async function historyBefore(
  { runtime, settings }: Shared,
  participant: Participant,
  { messages }: AgUiRequest,
  { runId, before }: Reply,
): Promise<Message[]> {
  const start = messages.findIndex(({ id }) => id === before[0]?.id);
  const earlier = messages.slice(0, Math.max(start, 0)) as Message[];
  if (start < 0) {
    const conversation = await conversationFor(runtime, participant, settings.defaultAgent);
    for await (const { turn, message } of transcriptOf(runtime, conversation)) {
      if (turn.runId === runId) break;
      earlier.push(...agUiMessagesOf(message));
    }
  }
  return [...earlier, ...before.flatMap(agUiMessagesOf)];
}
