import { z } from "zod";
import { costUsd, estimateTokens, type ModelPrices, type TokenUsage } from "#contracts";
import type { Draft } from "./draft.ts";
import { withoutThinking } from "./live-text.ts";

/** About what providers charge for a large image. Its base64 would count as a hundred times that. */
const IMAGE_TOKENS = 1500;

const Count = z.int().nonnegative().optional().catch(undefined);
const Details = z
  .object({ cached_tokens: Count, cache_write_tokens: Count, reasoning_tokens: Count })
  .optional()
  .catch(undefined);

const Reported = z.object({
  prompt_tokens: Count,
  completion_tokens: Count,
  prompt_tokens_details: Details,
  completion_tokens_details: Details,
  input_tokens: Count,
  output_tokens: Count,
  input_tokens_details: Details,
  output_tokens_details: Details,
  total_tokens: Count,
  prompt_cache_hit_tokens: Count,
  cached_tokens: Count,
});

/** Counts in the shape that `measureUsage` reads. `input` has the cached tokens in it. */
export function reported(
  counts: Partial<Record<"input" | "output" | "cached" | "written" | "reasoning", number>>,
) {
  return {
    input_tokens: counts.input,
    output_tokens: counts.output,
    input_tokens_details: { cached_tokens: counts.cached, cache_write_tokens: counts.written },
    output_tokens_details: { reasoning_tokens: counts.reasoning },
  };
}

/** The provider's counts. One that is missing or zero is estimated, so that budgets still run out. */
export function measureUsage(draft: Draft, requestBody: string, prices: ModelPrices | undefined): TokenUsage {
  const told = Reported.safeParse(draft.usage ?? {}).data ?? {};
  const input = told.prompt_tokens ?? told.input_tokens;
  // Gemini and xAI count reasoning in the total alone.
  const rest = input && told.total_tokens ? told.total_tokens - input : 0;
  const output = Math.max(told.completion_tokens ?? told.output_tokens ?? 0, rest);
  const details = told.prompt_tokens_details ?? told.input_tokens_details;

  const inputTokens = input || estimateRequest(requestBody);
  const cached = Math.min(
    details?.cached_tokens ?? told.prompt_cache_hit_tokens ?? told.cached_tokens ?? 0,
    inputTokens,
  );
  const written = Math.min(details?.cache_write_tokens ?? 0, inputTokens - cached);
  const outputTokens = output || estimateReply(draft);
  const reasoning =
    (told.completion_tokens_details ?? told.output_tokens_details)?.reasoning_tokens ||
    (ranOutWhileReasoning(draft) ? outputTokens : 0);
  const usage: TokenUsage = {
    inputTokens,
    outputTokens,
    ...(cached ? { cachedTokens: cached } : {}),
    ...(written ? { cacheWriteTokens: written } : {}),
    ...(reasoning ? { reasoningTokens: reasoning } : {}),
    ...((inputTokens !== input || outputTokens !== output) && { estimated: true }),
  };
  return prices ? { ...usage, costUsd: costUsd(prices, usage) } : usage;
}

/** A reply that reached its cap with nothing to show spent all of it on reasoning, whether or not that is reported. */
function ranOutWhileReasoning({ finishReason = "", text, calls }: Draft): boolean {
  return /length|max_/i.test(finishReason) && calls.length === 0 && !withoutThinking(text).trim();
}

function estimateRequest(body: string): number {
  const around = body.split(/(?:url|file_data)":"data:[^"]*|"data":"[\w+/]{1000}[^"]*/);
  return estimateTokens(around.join("")) + (around.length - 1) * IMAGE_TOKENS;
}

function estimateReply({ text, reasoning, refusal, calls }: Draft): number {
  return estimateTokens(
    [text, reasoning, refusal, ...calls.flatMap((call) => [call.name, ...call.fragments])].join(""),
  );
}
