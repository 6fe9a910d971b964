import {
  Cancelled,
  CancelRequest,
  ConversationQuery,
  ConversationToken,
  ConversationTokenRequest,
  Transcript,
  TranscriptQuery,
} from "#contracts";
import { requireFormat } from "#runtime";
import { issueToken, requireScope } from "../callers/callers.ts";
import { uiMessageOf } from "../chat/ai-sdk/messages.ts";
import { cancelTurns } from "../chat/commands.ts";
import { participantOf } from "../chat/participant.ts";
import { conversationFor, type Entry, transcriptOf } from "../chat/transcript.ts";
import { DEFAULT_PAGE, pageOf, route } from "../http/route.ts";

export const conversationRoutes = [
  route({
    name: "createConversationToken",
    summary: "Mint an expiring token with which a user chats in this conversation. The key needs `read` too",
    method: "post",
    path: "/v1/conversations/{conversationId}/tokens",
    access: ["submit"],
    body: ConversationTokenRequest,
    replies: { 201: { description: "The token.", json: ConversationToken } },
    async handle({ http, runtime, caller, params, body: { userId, expiresInSeconds, ...settings } }) {
      requireScope(caller, "read");
      await requireFormat(runtime.store, 2, "A conversation token");
      if (settings.agentId) await runtime.loader.loadActive(settings.agentId);
      const conversation = { id: params.conversationId, ...settings };
      return http.json(await issueToken(runtime, caller, { userId, conversation }, expiresInSeconds), 201);
    },
  }),

  route({
    name: "readTranscript",
    summary: "Read a user's conversation as the user sees it, oldest first",
    method: "get",
    path: "/v1/conversations/{conversationId}/messages",
    access: ["read"],
    tokens: ["conversation"],
    query: TranscriptQuery,
    replies: { 200: { description: "A page of messages.", json: Transcript } },
    async handle({ http, runtime, settings, caller, params, query }) {
      const participant = participantOf(caller, params.conversationId, query);
      const conversation = await conversationFor(runtime, participant, settings.defaultAgent);
      const { items, last } = await pageOf(query.limit ?? DEFAULT_PAGE, async (limit) => {
        const entries: Entry[] = [];
        for await (const entry of transcriptOf(runtime, conversation, query.after))
          if (entries.push(entry) === limit) break;
        return entries;
      });
      return http.json({ messages: items.map(uiMessageOf), next: last?.cursor });
    },
  }),

  route({
    name: "cancelConversation",
    summary: "Stop a user's unfinished turns in this conversation",
    method: "post",
    path: "/v1/conversations/{conversationId}/cancel",
    access: ["submit"],
    tokens: ["conversation"],
    query: ConversationQuery,
    body: CancelRequest,
    replies: { 200: { description: "The turns that are now stopping.", json: Cancelled } },
    async handle({ http, runtime, caller, params, query, body }) {
      const participant = participantOf(caller, params.conversationId, query);
      return http.json({ runIds: await cancelTurns(runtime, participant, body.reason) });
    },
  }),
];
