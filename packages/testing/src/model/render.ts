import { estimateTokens } from "#contracts";
import { chatChunks, chatCompletion } from "./chat.ts";
import { messageEvents, messageObject } from "./messages.ts";
import type { ScriptedRequest } from "./request.ts";
import { responseEvents, responseObject } from "./responses.ts";
import { type RawTurn, type ReplyTurn, raw } from "./turns.ts";
import type { WireReply } from "./wire-reply.ts";

const APIS = {
  chat: { whole: chatCompletion, streamed: chatChunks },
  responses: { whole: responseObject, streamed: responseEvents },
  messages: { whole: messageObject, streamed: messageEvents },
};

/** The bytes of a reply, in the API and the manner that the request asks for. */
export function render(turn: ReplyTurn, request: ScriptedRequest, serial: number): RawTurn {
  const reply = wireReply(turn, request, serial);
  const { end, pace, unfinished } = turn;
  if (!request.stream) {
    const json = JSON.stringify(APIS[request.api].whole(reply));
    return raw(unfinished ? json.slice(0, -1) : json, {
      end,
      headers: { "content-type": "application/json" },
    });
  }
  const { content, ending } = APIS[request.api].streamed(reply);
  const chunks = [...content, ...(unfinished ? [] : ending)];
  return raw(pace ? chunks : chunks.join(""), { end, pace });
}

/** Tokens as a real tokenizer roughly counts them: four bytes each, and a fixed price for an image. */
export function countTokens({ body }: ScriptedRequest): number {
  const around = body.split(/(?:url|file_data)":"data:[^"]*|"base64","media_type":"[^"]*","data":"[^"]*/);
  return Math.ceil(Buffer.byteLength(around.join("")) / 4) + (around.length - 1) * 1000;
}

function wireReply(turn: ReplyTurn, request: ScriptedRequest, serial: number): WireReply {
  const calls = turn.calls.map((call, index) => ({
    id: call.id ?? `call_${serial}_${index}`,
    name: call.name,
    arguments: typeof call.arguments === "string" ? call.arguments : JSON.stringify(call.arguments),
  }));
  const written = turn.text + calls.map((call) => call.name + call.arguments).join("");
  const usage =
    turn.usage === undefined
      ? { inputTokens: countTokens(request), outputTokens: estimateTokens(written) }
      : turn.usage;
  return { serial, model: request.model, text: turn.text, calls, finish: turn.finish, usage };
}
