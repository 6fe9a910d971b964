import { brief, messageOf, SuretyError } from "#base";
import type { Model, ModelError, ModelExchange } from "#contracts";
import { offersTextTools } from "./encode/text-tools.ts";
import { hideSecrets, resolveKey } from "./key.ts";
import type { Settings } from "./options.ts";
import { httpError } from "./parse/errors.ts";
import { ReplyParser, type WireMaker } from "./parse/parser.ts";
import { measureUsage } from "./parse/usage.ts";
import { readBody } from "./transport/body.ts";
import { type Endpoint, type HttpReply, header } from "./transport/client.ts";
import { proxyFor } from "./transport/proxy.ts";
import { Watchdog } from "./transport/watchdog.ts";

const MAX_MESSAGE_CHARS = 600;
const REQUEST_ID_HEADERS = ["x-request-id", "apim-request-id", "mistral-correlation-id", "request-id"];

export function sender(
  settings: Settings,
  encoding: WireMaker,
  endpoint: Endpoint,
  path: string,
): Model["send"] {
  async function receive(http: HttpReply, body: string, watchdog: Watchdog, onText: (delta: string) => void) {
    const parser = new ReplyParser(encoding, {
      textTools: offersTextTools(settings.capabilities, body),
      onText,
    });
    const accepted = http.status < 300;
    const { text, cutOff } = await readBody(http.body, watchdog, settings.maxReplyBytes, (piece) =>
      accepted ? parser.feed(piece) : "open",
    );
    const received = {
      raw: { text, mediaType: header(http, "content-type")?.split(";")[0]?.trim() || "text/plain" },
      providerRequestId: header(http, ...REQUEST_ID_HEADERS),
    };
    if (!accepted) return { ...received, error: httpError(http, text) };

    const { outcome, draft } = parser.end(cutOff);
    const usage = measureUsage(draft, body, settings.prices);
    const identified = { ...received, providerResponseId: draft.id };
    if ("reply" in outcome) return { ...identified, ...outcome, usage };
    // A provider bills what it generated before it failed.
    return { ...identified, ...outcome, ...(usage.outputTokens > 0 && { usage }) };
  }

  return async (body, options) => {
    const watchdog = new Watchdog(settings, options.signal);
    const onText = (delta: string) => options.onText(delta);
    let key = "";
    let exchange: ModelExchange;
    try {
      key = await watchdog.guard(resolveKey(settings));
      const http = await endpoint.send({ method: "post", path, body }, key, watchdog);
      exchange = await receive(http, body, watchdog, onText);
      if ("error" in exchange && exchange.error.code === "auth")
        exchange.error.message += ` Check the model's apiKey, or ${settings.vendor}_API_KEY.`;
    } catch (error) {
      exchange = { error: watchdog.verdict ?? failureOf(error, settings) };
    } finally {
      watchdog.dismiss();
    }
    return "error" in exchange ? fitToShow(exchange, key, settings) : exchange;
  };
}

function failureOf(error: unknown, { baseURL }: Settings): ModelError {
  if (error instanceof SuretyError) return { code: "auth", message: error.message };
  // A host with several addresses fails with a code and no message.
  const cause = messageOf(error) || String((error as NodeJS.ErrnoException).code);
  const advice = proxyFor(baseURL.href)
    ? "It went through a proxy: check HTTPS_PROXY or HTTP_PROXY, or add the host to NO_PROXY"
    : "Check baseURL, and that the server is up";
  return { code: "unavailable", message: `The request to ${baseURL.host} failed: ${cause}. ${advice}.` };
}

function fitToShow(
  failed: ModelExchange & { error: ModelError },
  key: string,
  settings: Settings,
): ModelExchange {
  const { error, raw } = failed;
  const message = hideSecrets(error.message, key, settings).replace(/\p{Cc}/gu, " ");
  return {
    ...failed,
    error: { ...error, message: brief(message, MAX_MESSAGE_CHARS) },
    ...(raw && { raw: { ...raw, text: hideSecrets(raw.text, key, settings) } }),
  };
}
