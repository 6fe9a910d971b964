import type { Model } from "#contracts";
import { FORMATS, type OpenAIEncoding } from "./encode/encoding.ts";
import { endpointFields } from "./endpoint-fields.ts";
import { lister } from "./list.ts";
import { type OpenAIOptions, settleOpenAI } from "./options.ts";
import { isAzure } from "./providers.ts";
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
    ...endpointFields(settings),
    encoding,
    send: sender(settings, encoding, endpoint, PATHS[api]),
    // Azure lists its catalog, while a request names one of the account's deployments.
    listModels: isAzure(baseURL) ? undefined : lister(settings, endpoint, "/models"),
  };
}
