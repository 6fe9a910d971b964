import type { Context } from "hono";
import { z } from "zod";
import { parseUserData, SuretyError } from "#base";
import { ChatSettings, ConversationQuery } from "#contracts";
import { requireScope } from "../callers/callers.ts";
import { agUiEncoder } from "../chat/ag-ui/encoder.ts";
import { historyBefore } from "../chat/ag-ui/history.ts";
import { AgUiRequest, readAgUiRequest } from "../chat/ag-ui/request.ts";
import { aiSdkEncoder } from "../chat/ai-sdk/encoder.ts";
import { ChatRequest, readChatRequest } from "../chat/ai-sdk/request.ts";
import { participantOf } from "../chat/participant.ts";
import { latestTurns } from "../chat/read.ts";
import { receive } from "../chat/receive.ts";
import { lines, streamReply } from "../chat/stream.ts";
import { readJson, tooLarge } from "../commands/submit.ts";
import { readBody } from "../http/body.ts";
import { route } from "../http/route.ts";
import { EVENT_STREAM, EVENT_STREAM_HEADERS } from "../watch/sse.ts";

/** Both clients send the whole history with each message, unless they are told not to. */
const MAX_CHAT_BYTES = 4 * 1024 * 1024;

/** The AI SDK sends one query to both of its routes. */
const ChatQuery = ConversationQuery.extend({
  onBusy: ChatSettings.shape.onBusy.describe("`steer`, if absent."),
  replay: z
    .enum(["true", "false"])
    .optional()
    .describe("On resuming, read the last turn even if it has ended."),
});

const STREAMED = { 200: { description: "The reply, until it ends or needs the user.", other: EVENT_STREAM } };

async function bodyOf<Body>(http: Context, schema: z.ZodType<Body>): Promise<Body> {
  const refusal = () => tooLarge("chat", MAX_CHAT_BYTES, "Send only its last message.");
  return parseUserData(
    schema,
    readJson(await readBody(http.req.raw, MAX_CHAT_BYTES, refusal), MAX_CHAT_BYTES),
    "body",
  );
}

export const chatRoutes = [
  route({
    name: "chat",
    summary:
      "Send a message or decide approvals, as the AI SDK's `DefaultChatTransport` does. A key needs `read` too",
    method: "post",
    path: "/v1/chat",
    access: ["submit"],
    tokens: ["conversation"],
    takesMessages: true,
    query: ChatQuery,
    reads: ChatRequest,
    replies: STREAMED,
    async handle(request) {
      const { http, caller, query } = request;
      requireScope(caller, "read");
      const body = await bodyOf(http, ChatRequest);
      const participant = participantOf(caller, body.id, query);
      const { id: messageId, known, ...received } = readChatRequest(body);
      const target = await receive(request, participant, received);
      if (!target) throw new SuretyError("invalid_input", "The last message must be the user's.");
      return streamReply(request, { ...target, messageId }, (reply) => aiSdkEncoder(reply, { known }));
    },
  }),

  route({
    name: "resumeChat",
    summary: "Read the latest turn's reply from its start, as `DefaultChatTransport` does",
    method: "get",
    path: "/v1/chat/{conversationId}/stream",
    access: ["read"],
    tokens: ["conversation"],
    query: ChatQuery,
    replies: { ...STREAMED, 204: { description: "No turn is under way." } },
    async handle(request) {
      const { http, runtime, caller, params, query } = request;
      const [row] = await latestTurns(runtime, participantOf(caller, params.conversationId, query), 1);
      const quiet = row?.status === "finished";
      // A HEAD request is answered from here too, and would leave its stream open.
      if (!row || (quiet && query.replay !== "true") || http.req.method !== "GET")
        return http.body(null, 204);
      return streamReply(request, { row }, (reply) => aiSdkEncoder(reply, { quiet }));
    },
  }),

  route({
    name: "runAgUi",
    summary:
      "Send a message, answer interrupts or resume, as AG-UI's `HttpAgent` does. A key needs `read` too",
    method: "post",
    path: "/v1/ag-ui",
    access: ["submit"],
    tokens: ["conversation"],
    takesMessages: true,
    query: ChatQuery.omit({ replay: true }),
    reads: AgUiRequest,
    replies: STREAMED,
    async handle(request) {
      const { http, caller, query } = request;
      requireScope(caller, "read");
      const body = await bodyOf(http, AgUiRequest);
      const participant = participantOf(caller, body.threadId, query);
      const target = await receive(request, participant, readAgUiRequest(body));
      if (!target) {
        const encoder = agUiEncoder(body, []);
        const empty = [...encoder.open([]), ...encoder.close({ type: "handed_over" })];
        return http.body(lines(empty), 200, EVENT_STREAM_HEADERS);
      }
      return streamReply(request, target, async (reply) =>
        agUiEncoder(body, await historyBefore(request, participant, body, reply)),
      );
    },
  }),
];
