import type { Model } from "#contracts";
import { FORMATS, type OpenAIEncoding } from "./encode/encoding.ts";
import { checkKey } from "./key.ts";
import { lister } from "./list.ts";
import { type OpenAIOptions, settle } from "./options.ts";
import { isAzure, isReasoningModel } from "./providers.ts";
import { sender } from "./send.ts";
import { Endpoint } from "./transport/client.ts";

/** A model behind any server that speaks OpenAI's Chat Completions or Responses. */
export function openai(options: OpenAIOptions): Model {
  const settings = settle(options);
  const { model, baseURL, api, stream, dialect, capabilities, extraBody } = settings;
  const encoding: OpenAIEncoding = {
    format: FORMATS[api],
    revision: 2,
    host: baseURL.host,
    model,
    stream,
    dialect,
    capabilities,
    extraBody,
  };
  const endpoint = new Endpoint(settings);
  return {
    id: model,
    replaces: settings.replaces,
    provider: baseURL.host,
    capabilities,
    contextWindow: settings.contextWindow,
    maxOutputTokens: settings.maxOutputTokens,
    reasons: isReasoningModel(model),
    timeoutMs: settings.timeoutMs,
    prices: settings.prices,
    limits: settings.limits,
    retry: settings.retry,
    encoding,
    checkSettings: () => checkKey(settings),
    send: sender(settings, encoding, endpoint),
    // Azure lists its catalog, while a request names one of the account's deployments.
    listModels: isAzure(baseURL) ? undefined : lister(settings, endpoint),
  };
}
