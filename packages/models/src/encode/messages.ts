import type { Anthropic } from "@anthropic-ai/sdk";
import { isRecord } from "#base";
import type { ModelCapabilities, Prompt, PromptMessage, PromptPart } from "#contracts";
import { isPortableId, WireIds, wireName } from "./calls.ts";
import { fitToModel } from "./capabilities.ts";
import { fromEcho } from "./encoding.ts";
import { cachePoints, piecesOf } from "./layout.ts";
import { isStrict } from "./strict-schema.ts";

export const MESSAGES_FORMAT = "anthropic-messages/1";

export type MessagesEncoding = {
  format: typeof MESSAGES_FORMAT;
  host: string;
  model: string;
  stream: boolean;
  /** For a prompt that sets no cap. */
  maxTokens: number;
  capabilities: ModelCapabilities;
  extraBody: Record<string, unknown>;
};

type Block = Anthropic.ContentBlockParam;
type Message = { role: "user" | "assistant"; content: Block[] };

const CACHE = { cache_control: { type: "ephemeral" } } as const;
const MIN_THINKING_TOKENS = 1024;

export function messagesBody(encoding: MessagesEncoding, given: Prompt): object {
  const { model, stream, maxTokens, capabilities, extraBody } = encoding;
  const structuredOutput = capabilities.structuredOutput && isStrict(given.output);
  const prompt = fitToModel({ capabilities: { ...capabilities, structuredOutput } }, given);
  const body = {
    model,
    stream,
    max_tokens: prompt.maxOutputTokens ?? maxTokens,
    tools: prompt.tools[0] && prompt.tools.map(toolOf),
    // The tools come before it in the cache, so this point covers them too.
    system: prompt.system ? [{ type: "text", text: prompt.system, ...CACHE }] : undefined,
    messages: withCachePoints(turnsOf(encoding, prompt.messages)),
  } satisfies Anthropic.MessageCreateParams;
  const whole = { ...body, ...extraBody };
  const fitted = { ...whole, thinking: thinkingWithin(whole.max_tokens, extraBody.thinking) };
  if (prompt.format?.type !== "json_schema") return fitted;
  const format = { type: "json_schema", schema: withoutBounds(prompt.format.schema) };
  return { ...fitted, output_config: { ...Object(extraBody.output_config), format } };
}

/** The API refuses a budget for thinking that reaches the cap, and a run's budget may have lowered that. */
function thinkingWithin(cap: number, thinking: unknown): unknown {
  if (!isRecord(thinking) || !(Number(thinking.budget_tokens) >= cap)) return thinking;
  const half = Math.floor(cap / 2);
  return half >= MIN_THINKING_TOKENS ? { ...thinking, budget_tokens: half } : undefined;
}

/** The API refuses a schema with alternatives at its top, so those are put into words. */
function toolOf({ name, description, inputSchema }: Prompt["tools"][number]): Anthropic.Tool {
  const { anyOf, oneOf, allOf, ...plain } = inputSchema;
  const rule = (anyOf ?? oneOf ?? allOf) ? JSON.stringify({ anyOf, oneOf, allOf }) : undefined;
  return {
    name,
    description: rule
      ? `${description}\n\nThe arguments must also fit this JSON Schema: ${rule}`
      : description,
    input_schema: { ...plain, type: "object" },
  };
}

/** The API has two roles, which take turns. Results are the user's. */
function turnsOf(encoding: MessagesEncoding, messages: PromptMessage[]): Message[] {
  const ids = new WireIds(isPortableId);
  const turns: Message[] = [];
  for (const message of messages) {
    const role = message.role === "assistant" ? "assistant" : "user";
    const content = blocksOf(encoding, message, ids);
    const last = turns.at(-1);
    if (last?.role === role) last.content.push(...content);
    else if (content.length > 0) turns.push({ role, content });
  }
  return turns;
}

function blocksOf(encoding: MessagesEncoding, message: PromptMessage, ids: WireIds): Block[] {
  switch (message.role) {
    case "user":
      return message.parts.filter((part) => part.type !== "text" || part.text.trim()).map(blockOf);
    case "tool":
      return [
        {
          type: "tool_result",
          tool_use_id: ids.ofResult(message.callId),
          content: message.text.trim() ? message.text : undefined,
        },
      ];
    case "assistant":
      return piecesOf(message, fromEcho(encoding, message.echo)?.layout).map((piece) => {
        if (piece.kind === "reasoning") return piece.block as unknown as Block;
        if (piece.kind === "text") return { type: "text", text: piece.text };
        const { call } = piece;
        const input = isRecord(call.arguments) ? call.arguments : {};
        return { type: "tool_use", id: ids.assign(call), name: wireName(call), input };
      });
  }
}

function blockOf(part: PromptPart): Block {
  if (part.type === "text") return { type: "text", text: part.text };
  const source = { type: "base64", media_type: part.mediaType, data: part.base64 };
  return (
    part.type === "image" ? { type: "image", source } : { type: "document", source, title: part.name }
  ) as Block;
}

function withCachePoints(turns: Message[]): Message[] {
  for (const index of cachePoints(turns)) {
    const turn = turns[index];
    if (turn?.role === "user") Object.assign(turn.content.at(-1) ?? {}, CACHE);
  }
  return turns;
}

/** Of a strict schema. The API refuses bounds, and the finalizer holds the answer to them anyway. */
function withoutBounds(schema: unknown): unknown {
  if (!isRecord(schema)) return schema;
  const { anyOf, items, properties } = schema;
  const kept = Object.entries(schema).filter(([keyword]) => !/^(\$schema$|min|max)/.test(keyword));
  const fields = Object.entries(isRecord(properties) ? properties : {});
  return {
    ...Object.fromEntries(kept),
    anyOf: Array.isArray(anyOf) ? anyOf.map(withoutBounds) : undefined,
    items: withoutBounds(items),
    properties: properties && Object.fromEntries(fields.map(([name, field]) => [name, withoutBounds(field)])),
  };
}
