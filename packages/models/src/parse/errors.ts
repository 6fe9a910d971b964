import { isRecord } from "#base";
import type { ModelError } from "#contracts";
import { type HttpReply, header } from "../transport/client.ts";
import { readJson } from "./json.ts";

type Code = ModelError["code"];

/** Matched against an error's code and type. They say more than its status: a spent quota is a 429 too. */
const BY_NAME: [RegExp, Code][] = [
  [/context_(length|window)|exceed_context_size|request_too_large/, "context_length"],
  // OpenRouter's 402 for money that other requests hold, and will give back.
  [/in_flight_budget_exhausted/, "rate_limit"],
  [/insufficient_(quota|balance|credit)|billing|arrearage|exceeded_current_quota/, "quota"],
  [/credit_balance|(spend|usage)_limit|budget_exceeded|openrouter_(key_limit|guardrail|workspace)/, "quota"],
  [/tool_use_failed|json_validate_failed|output_parse_failed|malformed_function/, "bad_generation"],
  [
    /content_filter|(content|bio|cyber)_policy|policy_violation|data_?inspection_?failed|responsibleai|invalid_prompt/,
    "content_filter",
  ],
  [/model_not_found/, "invalid_request"],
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
  [/credit balance is too low|reached your specified (workspace )?API usage limits/i, "quota"],
  [/(error parsing|failed to parse) tool call/i, "bad_generation"],
];

const TOKEN_ALLOWANCE = /(output )?tokens per min.{0,20}Limit:? (\d+).{0,30}Requested:? ~?(\d+)/i;

/** What marks a fault as the request's own, in an error that has no status. */
const REFUSED = /invalid|bad_?request|not_?found|unsupported|mismatch|image|above_max_length/;

const ADVICE: Partial<Record<Code, string>> = {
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
  const message = error.message + adviceFor(reply.status, error.message);
  return { ...error, message, ...(retryAfterMs !== undefined && { retryAfterMs }) };
}

function adviceFor(status: number, message: string): string {
  if (status === 407) return " A proxy wants credentials: put them in the URL in HTTPS_PROXY.";
  const useApi = (api: string) => ` Set api: "${api}", or SURETY_MODEL_API=${api} for the built-in agent.`;
  if (status === 400 && /not supported (by|with|in) (the )?Responses API/i.test(message))
    return useApi("chat");
  if (status === 400 && message.includes("/v1/responses")) return useApi("responses");
  return status < 400 || status === 404 ? " Check the model's name, baseURL and api." : "";
}

/** Classes an error, whether it came with a status or inside a stream. */
export function providerError(error: unknown, httpStatus?: number): ModelError {
  const fields = isRecord(error) ? error : { message: error };
  const { reason, error_type, limit_source } = isRecord(fields.metadata) ? fields.metadata : {};
  const labels = [fields.code, fields.type, fields.status, fields.status_code, fields.error_type];
  labels.push(reason, error_type, limit_source);
  const names = labels.filter((label) => typeof label === "string");
  const status =
    httpStatus ?? labels.map(Number).find((label) => Number.isInteger(label) && label >= 400 && label < 600);
  const said = describe(fields);
  const code = classify(
    names.join(" ").toLowerCase(),
    status,
    `${said} ${typeof fields.param === "string" ? fields.param : ""}`,
  );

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
  const sized = classifyBySize(names, message);
  if (sized) return sized;
  if (status === 413) return "context_length";
  const named = BY_NAME.find(([words]) => words.test(names))?.[1];
  if (named) return named;
  if (status === 401 || status === 403) return "auth";
  if (status === 402) return "quota";
  if (status === 429) return "rate_limit";
  const described = BY_MESSAGE.find(([words]) => words.test(message))?.[1];
  if (described) return described;
  if (status === undefined) return REFUSED.test(names) ? "invalid_request" : "unavailable";
  const mayPass = (status >= 500 && status !== 501) || [408, 409, 425, 498, 499].includes(status);
  return mayPass ? "unavailable" : "invalid_request";
}

/** Something is too large. A shorter history helps only where that is the history. */
function classifyBySize(names: string, message: string): Code | undefined {
  if (names.includes("string_above_max_length")) {
    return /[._](id|name|description)\b/.test(message) ? "invalid_request" : "context_length";
  }
  // No wait helps a request that is larger than a whole minute's allowance.
  const [, output, limit, requested] = TOKEN_ALLOWANCE.exec(message.replace(/(?<=\d),(?=\d)/g, "")) ?? [];
  if (Number(requested) > Number(limit)) return output ? "invalid_request" : "context_length";
  return undefined;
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
