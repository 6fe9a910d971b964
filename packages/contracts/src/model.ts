import { z } from "zod";
import type { TokenUsage } from "./budget.ts";
import type { JsonSchema } from "./names.ts";

export type PromptPart =
  | { type: "text"; text: string }
  | { type: "image"; mediaType: string; base64: string }
  /** A PDF, for a model with the capability `documents`. `tokens` is an estimate of its size. */
  | { type: "file"; mediaType: string; base64: string; name: string; tokens: number };

/** `echo` is whatever the provider wants back with this call or message, such as a thought signature. */
export type PromptCall = {
  callId: string;
  providerId?: string;
  name: string;
  arguments: unknown;
  echo?: unknown;
};

export type PromptMessage =
  | { role: "user"; parts: PromptPart[] }
  | { role: "assistant"; text: string; calls: PromptCall[]; echo?: unknown }
  /** Results follow their assistant message directly, one for each call and in the calls' order. */
  | { role: "tool"; callId: string; text: string };

export type ToolSpec = { name: string; description: string; inputSchema: JsonSchema };

/** A model request in no provider's shape. */
export type Prompt = {
  system: string;
  messages: PromptMessage[];
  tools: ToolSpec[];
  /** The final answer must be JSON of this shape. */
  output?: JsonSchema;
  maxOutputTokens?: number;
};

/**
 * All that turns a Prompt into the bytes of a request, as plain data without secrets. It is stored with
 * the request, and what a format produces never changes, so that old requests rebuild byte for byte.
 */
export type Encoding = { format: string } & Record<string, unknown>;

export type ModelCall = {
  providerId?: string;
  name: string;
  /** `{}` when they could not be read, and then `malformed` says why. */
  arguments: unknown;
  malformed?: string;
  echo?: unknown;
};

export const FinishReason = z.enum(["stop", "tool_calls", "length", "refusal", "content_filter"]);
export type FinishReason = z.infer<typeof FinishReason>;

/** A complete reply. One that was cut off at `length` never has calls. */
export type ModelReply = { text: string; calls: ModelCall[]; finish: FinishReason; echo?: unknown };

export const ModelError = z.strictObject({
  code: z.enum([
    "rate_limit",
    "unavailable",
    "stalled",
    "incomplete",
    "interrupted",
    "context_length",
    "bad_generation",
    "auth",
    "quota",
    "content_filter",
    "invalid_request",
  ]),
  message: z.string(),
  status: z.int().optional(),
  retryAfterMs: z.number().optional(),
});
export type ModelError = z.infer<typeof ModelError>;

export type ModelExchange = {
  /** The body as the provider sent it, or as much as arrived. */
  raw?: { text: string; mediaType: string };
  providerRequestId?: string;
  providerResponseId?: string;
  /** The reply only reports progress. It has no call, and its text is not an answer. */
  interim?: boolean;
} & ({ reply: ModelReply; usage: TokenUsage } | { error: ModelError; usage?: TokenUsage });

export type ModelCapabilities = {
  tools: boolean;
  structuredOutput: boolean;
  jsonMode: boolean;
  images: boolean;
  /** It reads PDFs. Any other model gets their text. */
  documents?: boolean;
};

/** US dollars for a million tokens. Without `cacheWrite`, writing to the cache costs 1.25 times `input`. */
export type ModelPrices = { input: number; output: number; cachedInput?: number; cacheWrite?: number };

/** They hold across all planners. */
export type ModelLimits = { concurrency?: number; requestsPerMinute?: number; tokensPerMinute?: number };

/** `forMs` is how long a provider that is unavailable or rate-limited is waited for. */
export type ModelRetry = { forMs: number };

/** `shutdownDate` is written YYYY-MM-DD. */
type OfferedModel = { id: string; shutdownDate?: string };

export interface Model {
  /** The provider's name for the model. Publishing an agent pins it. */
  readonly id: string;
  /** Retired models whose work this one takes over: agents that pinned one of these ids use it. */
  readonly replaces?: readonly string[];
  /** The host that serves it. */
  readonly provider: string;
  readonly capabilities: ModelCapabilities;
  readonly contextWindow: number;
  readonly maxOutputTokens?: number;
  /** It is known to reason before it answers, which counts against a cap on its output. */
  readonly reasons?: boolean;
  /** The longest that one request may take. */
  readonly timeoutMs: number;
  readonly prices?: ModelPrices;
  readonly limits?: ModelLimits;
  readonly retry?: ModelRetry;
  readonly encoding: Encoding;
  /** For a format of your own: the body for a prompt. Without it, `send` gets the prompt as JSON. */
  encode?(prompt: Prompt): string;
  /** Throws a SuretyError with the remedy when a setting that requests need, such as the key, is missing. */
  checkSettings(): void;
  /** Sends exactly these bytes, once. It never throws: a failure is a value, and an abort is `interrupted`. */
  send(body: string, options: { signal: AbortSignal; onText(delta: string): void }): Promise<ModelExchange>;
  /** The models that its endpoint offers, or undefined if the endpoint doesn't say. It never throws. */
  listModels?(signal: AbortSignal): Promise<OfferedModel[] | undefined>;
}

export function costUsd(prices: ModelPrices, usage: TokenUsage): number {
  const { input, output, cachedInput = input, cacheWrite = 1.25 * input } = prices;
  const { inputTokens, outputTokens, cachedTokens = 0, cacheWriteTokens = 0 } = usage;
  const plainTokens = inputTokens - cachedTokens - cacheWriteTokens;
  return (
    (plainTokens * input +
      cachedTokens * cachedInput +
      cacheWriteTokens * cacheWrite +
      outputTokens * output) /
    1e6
  );
}

const utf8 = new TextEncoder();
/** Each step measures every message again, so those of ordinary size are encoded into this. */
const scratch = new Uint8Array(96 * 1024);

/** Tokenizers differ, so this errs high: three bytes a token fits code, and Chinese at a token a character. */
export function estimateTokens(text: string): number {
  const fits = text.length * 3 <= scratch.length;
  return Math.ceil((fits ? utf8.encodeInto(text, scratch).written : utf8.encode(text).length) / 3);
}
