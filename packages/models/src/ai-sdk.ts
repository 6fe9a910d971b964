import { z } from "zod";
import { brief, parseUserData, SuretyError, toJson } from "#base";
import type { Model, ModelError, ModelExchange } from "#contracts";
import { AI_SDK_FORMAT, type AiSdkEncoding } from "./encode/ai-sdk.ts";
import { offersTextTools } from "./encode/text-tools.ts";
import { CommonOptions, commonFields } from "./options.ts";
import { AiSdkAssembler, errorOf } from "./parse/ai-sdk.ts";
import { checkCompleteness } from "./parse/completeness.ts";
import { LiveText } from "./parse/live-text.ts";
import { normalize } from "./parse/normalize.ts";
import { measureUsage } from "./parse/usage.ts";
import { isReasoningModel } from "./providers.ts";
import { Watchdog } from "./transport/watchdog.ts";

/** What Surety needs of a language model of the AI SDK, in any version of its specification from 2. */
export type AiSdkModel = {
  readonly specificationVersion: string;
  readonly provider: string;
  readonly modelId: string;
  doStream(options: never): PromiseLike<{ stream: { getReader(): StreamReader } }>;
};
type StreamReader = { read(): Promise<{ done: boolean; value?: unknown }> };

const OWN_OPTIONS = ["prompt", "tools", "maxOutputTokens", "responseFormat", "abortSignal", "headers"];
const MAX_MESSAGE_CHARS = 600;

const Options = CommonOptions.extend({
  /** More options for every call, such as `temperature` and `providerOptions`. They are stored in the log. */
  settings: z
    .record(z.string(), z.json())
    .refine((fields) => !OWN_OPTIONS.some((name) => name in fields), `leave out ${OWN_OPTIONS.join(", ")}`)
    .default({}),
});
export type AiSdkOptions = z.input<typeof Options>;

/** The SDK's model makes each request. The loop, the retries and the tools stay Surety's. */
export function fromAiSdk(model: AiSdkModel, given: AiSdkOptions = {}): Model {
  const version = Number(/^v(\d+)$/.exec(model?.specificationVersion)?.[1]);
  if (!(version >= 2) || typeof model.doStream !== "function") {
    const example = 'such as google("…") from @ai-sdk/google 2 or later';
    throw new SuretyError("invalid_config", `fromAiSdk() takes a language model of the AI SDK, ${example}.`);
  }
  const options = parseUserData(Options, given, "options for fromAiSdk()");
  const { provider, modelId } = model;
  const readsPdf = /claude|gemini|gpt-(4o|4\.1|[5-9])/i.test(modelId);
  // Many providers can't hold a reply to a format and take tools in the same call.
  const {
    tools = true,
    images = true,
    structuredOutput = false,
    jsonMode = false,
    documents = readsPdf,
  } = options.capabilities ?? {};
  const encoding: AiSdkEncoding = {
    format: AI_SDK_FORMAT,
    host: provider,
    model: modelId,
    version,
    capabilities: { tools, images, structuredOutput, jsonMode },
    settings: options.settings,
  };
  return {
    ...commonFields(options),
    id: modelId,
    provider,
    capabilities: { ...encoding.capabilities, documents },
    reasons: isReasoningModel(modelId),
    encoding,
    checkSettings() {},
    send: sender(model, encoding, options),
  };
}

function sender(
  model: AiSdkModel,
  encoding: AiSdkEncoding,
  options: z.output<typeof Options>,
): Model["send"] {
  async function read(body: string, watchdog: Watchdog, take: (part: unknown) => void): Promise<void> {
    const abort = new AbortController();
    watchdog.onVerdict(() => abort.abort());
    watchdog.requestSent();
    try {
      const call = model.doStream({ ...JSON.parse(body), abortSignal: abort.signal } as never);
      const reader = (await watchdog.guard(Promise.resolve(call))).stream.getReader();
      for (
        let next = await watchdog.guard(reader.read());
        !next.done;
        next = await watchdog.guard(reader.read())
      ) {
        watchdog.heard();
        take(next.value);
      }
    } finally {
      abort.abort();
      watchdog.dismiss();
    }
  }

  return async (body, sending): Promise<ModelExchange> => {
    const watchdog = new Watchdog({ ...options, stream: true }, sending.signal);
    const textTools = offersTextTools(encoding.capabilities, body);
    const live = new LiveText(textTools, (delta) => sending.onText(delta));
    const assembler = new AiSdkAssembler((delta) => live.add(delta));
    const raw = { text: "", mediaType: "application/x-ndjson" };
    let cutOff: ModelError | undefined;
    await read(body, watchdog, (part) => {
      assembler.add(part);
      // The SDK's errors hold the whole request.
      raw.text += `${toJson(Object(part).type === "error" ? { type: "error" } : part)}\n`;
      if (raw.text.length > options.maxReplyBytes)
        watchdog.stop({
          code: "bad_generation",
          message: `The reply grew beyond ${options.maxReplyBytes} bytes.`,
        });
    }).catch((error: unknown) => (cutOff = watchdog.verdict ?? errorOf(error)));
    live.end();

    const { draft } = assembler;
    const ending = checkCompleteness(draft, cutOff);
    const outcome = "error" in ending ? ending : normalize(draft, ending.finish, encoding, textTools);
    const usage = measureUsage(draft, body, options.prices);
    const received = { raw, providerResponseId: draft.id };
    if ("reply" in outcome) return { ...received, ...outcome, usage };
    const error = { ...outcome.error, message: brief(outcome.error.message, MAX_MESSAGE_CHARS) };
    return { ...received, error, ...(usage.outputTokens > 0 && { usage }) };
  };
}
