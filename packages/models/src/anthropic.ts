import type { Model } from "#contracts";
import { MESSAGES_FORMAT, type MessagesEncoding } from "./encode/messages.ts";
import { endpointFields } from "./endpoint-fields.ts";
import { lister } from "./list.ts";
import { type AnthropicOptions, settleAnthropic } from "./options.ts";
import { sender } from "./send.ts";
import { anthropicAddress } from "./transport/address.ts";
import { Endpoint } from "./transport/client.ts";

/** The API wants a cap in every request. Each current model takes this one. */
const USUAL_MAX_TOKENS = 32_000;

/** A model behind Anthropic's Messages API. */
export function anthropic(options: AnthropicOptions): Model {
  const settings = settleAnthropic(options);
  const { model, baseURL, stream, capabilities, extraBody } = settings;
  const encoding: MessagesEncoding = {
    format: MESSAGES_FORMAT,
    host: baseURL.host,
    model,
    stream,
    maxTokens: Math.min(USUAL_MAX_TOKENS, Math.ceil(settings.contextWindow / 4)),
    capabilities,
    extraBody,
  };
  const endpoint = new Endpoint(anthropicAddress(settings));
  return {
    ...endpointFields(settings),
    encoding,
    send: sender(settings, encoding, endpoint, "/v1/messages"),
    listModels: lister(settings, endpoint, "/v1/models?limit=1000"),
  };
}
