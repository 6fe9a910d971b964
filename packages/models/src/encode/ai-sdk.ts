import { isRecord } from "#base";
import type { ModelCapabilities, Prompt, PromptMessage, PromptPart } from "#contracts";
import { isPortableId, WireIds, wireName } from "./calls.ts";
import { fitToModel } from "./capabilities.ts";
import { fromEcho } from "./encoding.ts";
import { cachePoints, piecesOf } from "./layout.ts";

export const AI_SDK_FORMAT = "ai-sdk/1";

export type AiSdkEncoding = {
  format: typeof AI_SDK_FORMAT;
  /** The SDK's name for the provider. */
  host: string;
  model: string;
  /** Of the SDK's specification. */
  version: number;
  capabilities: ModelCapabilities;
  /** More call options, such as `temperature`. */
  settings: Record<string, unknown>;
};

type Message = { role: string; content: string | object[]; providerOptions?: object };

/** Claude caches only where it is told to. Each provider reads its own key. */
const CACHE = {
  anthropic: { cacheControl: { type: "ephemeral" } },
  bedrock: { cachePoint: { type: "default" } },
};

/** The options of `doStream`, but for the abort signal. */
export function callOptions(encoding: AiSdkEncoding, given: Prompt): object {
  const { system, tools, format, maxOutputTokens, messages } = fitToModel(encoding, given);
  const prompt = [
    ...(system ? [{ role: "system", content: system }] : []),
    ...messagesOf(encoding, messages),
  ];
  const points = /claude/i.test(encoding.model) ? [0, ...cachePoints(prompt)] : [];
  return {
    ...encoding.settings,
    maxOutputTokens,
    responseFormat:
      format &&
      (format.type === "json_schema"
        ? { type: "json", name: format.name, schema: format.schema }
        : { type: "json" }),
    tools: tools[0] && tools.map((tool) => ({ type: "function", ...tool })),
    prompt: prompt.map((message, index) =>
      points.includes(index) ? { ...message, providerOptions: CACHE } : message,
    ),
  };
}

function messagesOf(encoding: AiSdkEncoding, history: PromptMessage[]): Message[] {
  const ids = new WireIds((id, echo) => isPortableId(id) || fromEcho(encoding, echo) !== undefined);
  const names = new Map<string, string>();
  const messages: Message[] = [];
  for (const message of history) {
    if (message.role === "user") {
      messages.push({ role: "user", content: message.parts.map((part) => partOf(encoding, part)) });
    } else if (message.role === "assistant") {
      for (const call of message.calls) names.set(call.callId, wireName(call));
      messages.push({ role: "assistant", content: replyParts(encoding, message, ids) });
    } else {
      const { callId, text } = message;
      const result = {
        type: "tool-result",
        toolCallId: ids.ofResult(callId),
        toolName: names.get(callId),
        output: { type: "text", value: text },
      };
      // Gemini wants the results of one reply in one message.
      const last = messages.at(-1);
      if (last?.role === "tool" && Array.isArray(last.content)) last.content.push(result);
      else messages.push({ role: "tool", content: [result] });
    }
  }
  return messages;
}

function partOf({ version }: AiSdkEncoding, part: PromptPart): object {
  if (part.type === "text") return { type: "text", text: part.text };
  const data = version < 4 ? part.base64 : { type: "data", data: part.base64 };
  return {
    type: "file",
    mediaType: part.mediaType,
    data,
    filename: part.type === "file" ? part.name : undefined,
  };
}

/** What came as a part's `providerMetadata` goes back as its `providerOptions`. */
function replyParts(
  encoding: AiSdkEncoding,
  reply: Extract<PromptMessage, { role: "assistant" }>,
  ids: WireIds,
): object[] {
  return piecesOf(reply, fromEcho(encoding, reply.echo)?.layout).map((piece) => {
    if (piece.kind === "reasoning") return piece.block;
    if (piece.kind === "text") return { type: "text", text: piece.text, providerOptions: piece.metadata };
    const { call } = piece;
    return {
      type: "tool-call",
      toolCallId: ids.assign(call),
      toolName: wireName(call),
      input: isRecord(call.arguments) ? call.arguments : {},
      providerOptions: fromEcho(encoding, call.echo)?.metadata,
    };
  });
}
