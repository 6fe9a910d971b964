import type { PromptMessage } from "#contracts";
import { openaiIds, type WireIds, wireFunction } from "./calls.ts";
import type { FittedPrompt } from "./capabilities.ts";
import { userContent } from "./content.ts";
import { fromEcho, type OpenAIEncoding } from "./encoding.ts";

const PARTS = {
  text: (text: string): object => ({ type: "input_text", text }),
  image: (url: string): object => ({ type: "input_image", image_url: url, detail: "auto" }),
  file: (file_data: string, filename: string): object => ({ type: "input_file", filename, file_data }),
};

export function responsesBody(encoding: OpenAIEncoding, prompt: FittedPrompt): object {
  const ids = openaiIds(encoding);
  // Strict is the default here, and it would make every optional argument required.
  const tools = prompt.tools.map(({ name, description, inputSchema }) => ({
    type: "function",
    name,
    description,
    parameters: inputSchema,
    strict: false,
  }));
  // JSON mode looks for the word "JSON" in the input, and `instructions` is no part of that.
  const system = prompt.system ? [{ role: "system", content: prompt.system }] : [];
  return {
    model: encoding.model,
    stream: encoding.stream,
    // The log is the only history: reasoning comes back encrypted, and travels in it too.
    store: false,
    max_output_tokens: prompt.maxOutputTokens,
    text: prompt.format && { format: prompt.format },
    tools: tools.length > 0 ? tools : undefined,
    input: [...system, ...prompt.messages.flatMap((message) => inputItems(encoding, message, ids))],
  };
}

function inputItems(encoding: OpenAIEncoding, message: PromptMessage, ids: WireIds): unknown[] {
  switch (message.role) {
    case "user":
      return [{ role: "user", content: userContent(message.parts, PARTS) }];
    case "tool":
      return [{ type: "function_call_output", call_id: ids.ofResult(message.callId), output: message.text }];
    case "assistant": {
      const { reasoning, commentary, phase } = fromEcho(encoding, message.echo) ?? {};
      return [
        ...(Array.isArray(reasoning) ? reasoning : []),
        ...(encoding.revision && Array.isArray(commentary) ? commentary : []).map((content) => ({
          role: "assistant",
          content,
          phase: "commentary",
        })),
        ...(message.text ? [{ role: "assistant", content: message.text, phase }] : []),
        ...message.calls.map((call) => ({
          type: "function_call",
          call_id: ids.assign(call),
          ...wireFunction(call),
        })),
      ];
    }
  }
}
