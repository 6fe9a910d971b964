import type { Model } from "#contracts";
import { FORMATS, type OpenAIEncoding } from "./encode/encoding.ts";
import { checkKey } from "./key.ts";
import { lister } from "./list.ts";
import { commonFields, type OpenAIOptions, settleOpenAI } from "./options.ts";
import { isAzure, isReasoningModel } from "./providers.ts";
import { sender } from "./send.ts";
import { openaiAddress } from "./transport/address.ts";
import { Endpoint } from "./transport/client.ts";

const PATHS = { chat: "/chat/completions", responses: "/responses" };

/** A model behind any server that speaks OpenAI's Chat Completions or Responses. */
export function openai(options: OpenAIOptions): Model {
  const settings = settleOpenAI(options);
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
  const endpoint = new Endpoint(openaiAddress(settings));
  return {
    ...commonFields(settings),
    id: model,
    provider: baseURL.host,
    capabilities: { ...capabilities, documents: settings.documents },
    reasons: isReasoningModel(model),
    encoding,
    checkSettings: () => checkKey(settings),
    send: sender(settings, encoding, endpoint, PATHS[api]),
    // Azure lists its catalog, while a request names one of the account's deployments.
    listModels: isAzure(baseURL) ? undefined : lister(settings, endpoint, "/models"),
  };
}
