import type { JsonSchema, ModelCapabilities, Prompt, PromptMessage, PromptPart } from "#contracts";
import { type Dialect, hasMistralTemplate } from "./encoding.ts";
import { geminiSchema } from "./gemini-schema.ts";
import { isStrict } from "./strict-schema.ts";
import { withTextTools } from "./text-tools.ts";
import { alternating, withoutEmptyReplies } from "./turn-order.ts";

export type OutputFormat =
  { type: "json_schema"; name: string; schema: JsonSchema; strict: boolean } | { type: "json_object" };

/** A prompt that asks of the protocol only what the model can do. The rest is put into words. */
export type FittedPrompt = Omit<Prompt, "output"> & { format?: OutputFormat };

type Abilities = { capabilities: ModelCapabilities; dialect?: Dialect; revision?: number };

export function fitToModel(encoding: Abilities, prompt: Prompt): FittedPrompt {
  const { capabilities, dialect, revision } = encoding;
  const { system, tools, messages } = capabilities.tools ? prompt : withTextTools(prompt);
  let history = withoutEmptyReplies(messages);
  if (!capabilities.images) history = history.map(withoutImages);
  if (!capabilities.tools || hasMistralTemplate(encoding)) history = alternating(history);
  return {
    tools:
      dialect === "gemini" && revision
        ? tools.map((tool) => ({ ...tool, inputSchema: geminiSchema(tool.inputSchema) }))
        : tools,
    messages: history,
    maxOutputTokens: prompt.maxOutputTokens,
    ...askForOutput(system, prompt, capabilities),
  };
}

function askForOutput(
  system: string,
  prompt: Prompt,
  capabilities: ModelCapabilities,
): Pick<FittedPrompt, "system" | "format"> {
  const schema = prompt.output;
  if (!schema) return { system };
  // Both formats force a JSON object, which rules out other answers and calls written as text.
  const canForce = schema.type === "object" && (capabilities.tools || prompt.tools.length === 0);
  if (canForce && capabilities.structuredOutput) {
    return { system, format: { type: "json_schema", name: "answer", schema, strict: isStrict(schema) } };
  }
  const rule = `Your final answer must be JSON that fits this JSON Schema, with no other text:\n${JSON.stringify(schema)}`;
  return {
    system: system ? `${system}\n\n${rule}` : rule,
    format: canForce && capabilities.jsonMode ? { type: "json_object" } : undefined,
  };
}

export function withoutImages(message: PromptMessage): PromptMessage {
  if (message.role !== "user") return message;
  const describe = (part: PromptPart): PromptPart =>
    part.type === "image"
      ? { type: "text", text: `[An image (${part.mediaType}) that you cannot see.]` }
      : part;
  return { role: "user", parts: message.parts.map(describe) };
}
