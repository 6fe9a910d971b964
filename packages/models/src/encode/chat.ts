import type { PromptMessage } from "#contracts";
import { openaiIds, type WireIds, wireFunction } from "./calls.ts";
import type { FittedPrompt, OutputFormat } from "./capabilities.ts";
import { userContent } from "./content.ts";
import { fromEcho, type OpenAIEncoding } from "./encoding.ts";

const PARTS = {
  text: (text: string): object => ({ type: "text", text }),
  image: (url: string): object => ({ type: "image_url", image_url: { url } }),
  file: (file_data: string, filename: string): object => ({ type: "file", file: { filename, file_data } }),
};

/** Gemini wants a signature on the first call of each reply. This one excuses a call that another model made. */
const UNSIGNED = { extra_content: { google: { thought_signature: "skip_thought_signature_validator" } } };

/** DeepSeek and Kimi refuse a past reply without its reasoning, which is never there if another model made it. */
const NO_REASONING = { reasoning_content: " " };

export function chatBody(encoding: OpenAIEncoding, prompt: FittedPrompt): object {
  const { model, stream, dialect } = encoding;
  const ids = openaiIds(encoding);
  const system = prompt.system ? [{ role: "system", content: prompt.system }] : [];
  const tools = prompt.tools.map(({ name, description, inputSchema }) => ({
    type: "function",
    function: { name, description, parameters: inputSchema },
  }));
  return {
    model,
    stream,
    // Mistral reports usage unasked, and refuses fields that it doesn't know.
    stream_options: stream && dialect !== "mistral" ? { include_usage: true } : undefined,
    [dialect === "openai" ? "max_completion_tokens" : "max_tokens"]: prompt.maxOutputTokens,
    response_format: prompt.format && responseFormat(prompt.format),
    tools: tools.length > 0 ? tools : undefined,
    messages: [...system, ...prompt.messages.map((message) => chatMessage(encoding, message, ids))],
  };
}

function responseFormat({ type, ...schema }: OutputFormat): object {
  return type === "json_schema" ? { type, json_schema: schema } : { type };
}

function chatMessage(encoding: OpenAIEncoding, message: PromptMessage, ids: WireIds): object {
  switch (message.role) {
    case "user":
      return { role: "user", content: userContent(message.parts, PARTS) };
    case "tool":
      return { role: "tool", tool_call_id: ids.ofResult(message.callId), content: message.text };
    case "assistant": {
      const calls = message.calls.map((call, index) => ({
        id: ids.assign(call),
        type: "function",
        function: wireFunction(call),
        ...(encoding.dialect === "gemini" && index === 0 && UNSIGNED),
        ...fromEcho(encoding, call.echo),
      }));
      return {
        role: "assistant",
        content: message.text || null,
        tool_calls: calls.length > 0 ? calls : undefined,
        ...(fromEcho(encoding, message.echo) ?? (encoding.dialect === "deepseek" && NO_REASONING)),
      };
    }
  }
}
