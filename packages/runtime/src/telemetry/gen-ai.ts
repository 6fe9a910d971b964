import type { Attributes } from "@opentelemetry/api";
import type { RunState } from "#state";
import type { ModelAttempt, ToolAttempt } from "./attempts.ts";

/*
 * OpenTelemetry's conventions for generative AI. They are still in development and get renamed, so no other
 * module spells them. Prompts, replies and arguments are left out: the log has them, behind a key.
 */

export type Named = { name: string; attributes: Attributes };

function operation(name: string, subject: string, attributes: Attributes): Named {
  return { name: `${name} ${subject}`, attributes: { "gen_ai.operation.name": name, ...attributes } };
}

export function invokeAgent({ input: { agent, conversationId } }: RunState): Named {
  return operation("invoke_agent", agent.id, {
    "gen_ai.agent.id": agent.id,
    "gen_ai.agent.name": agent.id,
    "gen_ai.agent.version": agent.version,
    "gen_ai.conversation.id": conversationId,
  });
}

/** The conventions' names, by what a host or the AI SDK's name for a provider contains. The first match counts. */
const PROVIDERS = [
  ["azure", "azure.ai.openai"],
  ["bedrock", "aws.bedrock"],
  ["vertex", "gcp.vertex_ai"],
  ["aiplatform", "gcp.vertex_ai"],
  ["google", "gcp.gemini"],
  ["anthropic", "anthropic"],
  ["openai", "openai"],
  ["cohere", "cohere"],
  ["deepseek", "deepseek"],
  ["groq", "groq"],
  ["mistral", "mistral_ai"],
  ["perplexity", "perplexity"],
  ["api.x.ai", "x_ai"],
  ["xai.", "x_ai"],
] as const;

export const providerName = (provider: string) =>
  PROVIDERS.find(([part]) => provider.includes(part))?.[1] ?? "_OTHER";

export function chat({ start, end }: ModelAttempt): Named {
  const { usage, providerResponseId } = end.data;
  return operation("chat", start.data.model, {
    "gen_ai.provider.name": providerName(start.data.provider),
    "surety.provider": start.data.provider,
    "gen_ai.request.model": start.data.model,
    "gen_ai.request.max_tokens": start.data.manifest.maxOutputTokens,
    "gen_ai.response.id": providerResponseId,
    "gen_ai.response.finish_reasons": end.type === "model.responded" ? [end.data.finish] : undefined,
    "gen_ai.usage.input_tokens": usage?.inputTokens,
    "gen_ai.usage.output_tokens": usage?.outputTokens,
    "gen_ai.usage.cache_read.input_tokens": usage?.cachedTokens,
  });
}

export function executeTool({ tool, start }: ToolAttempt): Named {
  return operation("execute_tool", tool, {
    "gen_ai.tool.name": tool,
    "gen_ai.tool.call.id": start.data.callId,
  });
}
