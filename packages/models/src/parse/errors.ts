import { isRecord } from "#base";
import type { ModelError } from "#contracts";
import { type HttpReply, header } from "../transport/client.ts";
import { readJson } from "./json.ts";

type Code = ModelError["code"];

/** Matched against an error's code and type. They say more than its status: a spent quota is a 429 too. */
const BY_NAME: [RegExp, Code][] = [
  [/context_(length|window)|exceed_context_size|string_above_max_length|request_too_large/, "context_length"],
  [/insufficient_(quota|balance|credit)|billing|arrearage|exceeded_current_quota/, "quota"],
  [/tool_use_failed|json_validate_failed|output_parse_failed|malformed_function/, "bad_generation"],
  [/content_(filter|policy)|data_?inspection_?failed|responsibleai|invalid_prompt/, "content_filter"],
  [/api_?key|authentication|unauthenticated|unauthorized|permission/, "auth"],
  [/rate_?limit|too_many_requests|resource_exhausted|throttl/, "rate_limit"],
];

/** The last resort, for faults to which many servers give no code of their own. */
const BY_MESSAGE: [RegExp, Code][] = [
  [
    /maximum (context|prompt|model) length|exceeds? .{0,40}context (size|window|length|limit)|(prompt|input) is too long|exceeds the maximum number of tokens|range of input length|exceeded model token limit/i,
    "context_length",
  ],
  [
    /context (size|length) (has been exceeded|(is|of) only)|`inputs` tokens \+ `max_new_tokens`/i,
    "context_length",
  ],
  [/API key (not valid|expired)|pass a valid API key/i, "auth"],
  [/credit balance is too low/i, "quota"],
  [/(error parsing|failed to parse) tool call/i, "bad_generation"],
];

const ADVICE: Partial<Record<Code, string>> = {
  auth: "Check the model's apiKey, or OPENAI_API_KEY.",
  quota: "Add credit to the account, or raise its limit.",
};

/** The error that a body or an event carries, if it is one. */
export function errorIn(body: unknown): unknown {
  // Gemini wraps its errors in a list.
  const event: unknown = Array.isArray(body) ? body[0] : body;
  if (!isRecord(event)) return undefined;
  if (isRecord(event.error) ? Object.values(event.error).some(Boolean) : event.error) {
    return isRecord(event.error) ? event.error : { ...event, message: event.error };
  }
  return event.type === "error" || event.object === "error" ? event : undefined;
}

/** A reply whose status is not 2xx. */
export function httpError(reply: Pick<HttpReply, "status" | "headers">, text: string): ModelError {
  const read = readJson(text);
  const error = providerError("value" in read ? (errorIn(read.value) ?? read.value) : text, reply.status);
  const retryAfterMs = requestedDelayMs(reply) ?? error.retryAfterMs;
  const advice =
    reply.status < 400 || reply.status === 404 ? " Check the model's name, baseURL and api." : "";
  return { ...error, message: error.message + advice, ...(retryAfterMs !== undefined && { retryAfterMs }) };
}

/** Classes an error, whether it came with a status or inside a stream. */
export function providerError(error: unknown, httpStatus?: number): ModelError {
  const fields = isRecord(error) ? error : { message: error };
  const labels = [fields.code, fields.type, fields.status, fields.status_code, fields.error_type];
  const names = labels.filter((label) => typeof label === "string");
  const status =
    httpStatus ?? labels.map(Number).find((label) => Number.isInteger(label) && label >= 400 && label < 600);
  const said = describe(fields);
  const code = classify(names.join(" ").toLowerCase(), status, said);

  const label = [status, names.find((name) => name && name !== String(status))].filter(Boolean).join(" ");
  const message = [
    `The provider answered ${label || "with an error"}${said ? `: ${said}` : "."}`,
    ADVICE[code],
  ];
  const delay = /"retryDelay":"([\d.]+)s"/.exec(JSON.stringify(fields.details ?? ""))?.[1];
  return {
    code,
    message: message.filter(Boolean).join(" "),
    ...(status !== undefined && { status }),
    ...(Number(delay) > 0 && { retryAfterMs: Math.ceil(Number(delay) * 1000) }),
  };
}

function classify(names: string, status: number | undefined, message: string): Code {
  if (status === 413) return "context_length";
  const named = BY_NAME.find(([words]) => words.test(names))?.[1];
  if (named) return named;
  if (status === 401 || status === 403) return "auth";
  if (status === 402) return "quota";
  if (status === 429) return "rate_limit";
  const described = BY_MESSAGE.find(([words]) => words.test(message))?.[1];
  if (described) return described;
  if (status === undefined)
    return /invalid|bad_?request|not_?found/.test(names) ? "invalid_request" : "unavailable";
  const mayPass = (status >= 500 && status !== 501) || [408, 409, 425, 498, 499].includes(status);
  return mayPass ? "unavailable" : "invalid_request";
}

function describe({ message, detail, metadata }: Record<string, unknown>): string {
  // OpenRouter's own message says only that a provider failed.
  return [message ?? detail, isRecord(metadata) ? metadata.raw : undefined]
    .filter(Boolean)
    .map((part) => (typeof part === "string" ? part : JSON.stringify(part)))
    .join(" ");
}

/** Retry-After holds seconds or a date. OpenAI and Azure also send milliseconds. */
function requestedDelayMs(reply: Pick<HttpReply, "headers">): number | undefined {
  const after = header(reply, "retry-after");
  const delays = [
    Number(header(reply, "retry-after-ms")),
    Number(after) * 1000,
    Date.parse(after ?? "") - Date.now(),
  ];
  const delay = delays.find(Number.isFinite);
  return delay === undefined ? undefined : Math.max(0, Math.ceil(delay));
}
