import type { Dialect } from "./encode/encoding.ts";

/* What can be told about a provider from its address and a model's name. An option overrides each guess. */

/** The model of the built-in agent, of `surety init` and of the examples. */
export const DEFAULT_MODEL = "gpt-6.2-sol";

/** The built-in agent's, where only Anthropic's key is set. */
export const DEFAULT_CLAUDE = "claude-sonnet-5-6";

const OPENAI_HOST = /(^|\.)api\.openai\.com$/;
const AZURE_HOST =
  /\.((openai|services\.ai|cognitiveservices)\.azure\.(com|us|cn)|api\.cognitive\.microsoft\.com)$/;
/** Azure's older routes, which have no Responses. */
const AZURE_CHAT_PATH = /\/deployments\/|\/models\/?$/;
/** Azure's endpoints for one model of another maker. */
const AZURE_SERVERLESS_HOST = /\.(models|inference)\.ai\.azure\.com$/;
/** Azure serves these beside OpenAI's. All have Chat Completions there, and only some have Responses. */
const OTHER_MAKERS_MODEL = /(^|[^a-z])(llama|phi|grok|cohere|command-[ar]|qwen|jamba|mai|gpt-oss)([^a-z]|$)/i;

const MISTRAL_MODEL = /(mi|code|dev|magi|mini)stral|[mp]ixtral/i;
const REASONING_MODEL =
  /(^|\/)(gpt-[5-9](?!.*chat)|o\d|gemini-(2\.5|[3-9])|deepseek-(v[4-9]|flash|reasoner))|claude-[a-z]+-[4-9]/i;

/** Fields of Chat Completions that Responses refuses. */
const CHAT_FIELD =
  /^(reasoning_effort|verbosity|response_format|max_(completion_)?tokens|seed|stop|logprobs|logit_bias|(frequency|presence)_penalty|prediction|modalities|audio|web_search_options)$/;

export function isOpenAI({ hostname }: URL): boolean {
  return OPENAI_HOST.test(hostname);
}

export function isAnthropic({ hostname }: URL): boolean {
  return hostname === "api.anthropic.com";
}

export function isAzure({ hostname }: URL): boolean {
  return AZURE_HOST.test(hostname);
}

export function dialectOf(url: URL, model: string): Dialect {
  const host = url.hostname;
  if (/(^|\.)mistral\.ai$/.test(host)) return "mistral";
  // Azure passes these on to Mistral's own server.
  if (MISTRAL_MODEL.test(model))
    return isAzure(url) || AZURE_SERVERLESS_HOST.test(host) ? "mistral" : "mistral-template";
  if (/(^|\.)(deepseek\.com|moonshot\.(ai|cn))$/.test(host) || /^(deepseek|kimi)-/i.test(model))
    return "deepseek";
  if (isAzure(url) && OTHER_MAKERS_MODEL.test(model)) return "generic";
  if (isOpenAI(url) || isAzure(url) || /^(gpt-\d|o\d)/.test(model)) return "openai";
  return host.endsWith(".googleapis.com") ? "gemini" : "generic";
}

/** OpenAI's current models take tools only on Responses. Most other servers have only Chat Completions. */
export function apiOf(url: URL, dialect: Dialect, extraBody: Record<string, unknown>): "chat" | "responses" {
  const hasResponses = isOpenAI(url) || (isAzure(url) && !AZURE_CHAT_PATH.test(url.pathname));
  const isWrittenForChat = Object.keys(extraBody).some((field) => CHAT_FIELD.test(field));
  return hasResponses && dialect === "openai" && !isWrittenForChat ? "responses" : "chat";
}

export function isReasoningModel(model: string): boolean {
  return REASONING_MODEL.test(model);
}
