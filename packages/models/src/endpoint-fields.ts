import { checkKey } from "./key.ts";
import { commonFields, type Settings } from "./options.ts";
import { isReasoningModel } from "./providers.ts";

/** What describes a model behind an address of its own, whatever the API. */
export function endpointFields(settings: Settings) {
  const { model, baseURL, capabilities, documents } = settings;
  return {
    ...commonFields(settings),
    id: model,
    provider: baseURL.host,
    capabilities: { ...capabilities, documents },
    reasons: isReasoningModel(model),
    checkSettings: () => checkKey(settings),
  };
}
