import { STATUS_CODES } from "node:http";
import type { SuretyError } from "#base";
import type { Problem } from "#contracts";

/** Any other refusal is a 422: the request is well formed, and can't be carried out as it stands. */
const STATUS_BY_CODE: Record<string, number> = {
  invalid_input: 400,
  unauthorized: 401,
  spending_cap: 402,
  forbidden: 403,
  not_found: 404,
  unknown_run: 404,
  unknown_artifact: 404,
  wrong_method: 405,
  run_conflict: 409,
  run_ended: 409,
  conversation_busy: 409,
  not_open: 409,
  version_conflict: 409,
  version_in_use: 409,
  upgrade_unfinished: 409,
  from_config: 409,
  erasure_unfinished: 409,
  too_large: 413,
  rate_limited: 429,
  internal_error: 500,
  unavailable: 503,
  newer_event: 503,
  usage_behind: 503,
};

const HEADERS_BY_STATUS: Record<number, Record<string, string>> = {
  401: { "www-authenticate": "Bearer" },
  429: { "retry-after": "1" },
  503: { "retry-after": "1" },
};

export function problemResponse(
  { code, message, field }: SuretyError,
  headers?: Record<string, string>,
): Response {
  const status = STATUS_BY_CODE[code] ?? 422;
  const problem: Problem = {
    type: "about:blank",
    title: STATUS_CODES[status] ?? code,
    status,
    code,
    detail: message,
    field,
  };
  return new Response(JSON.stringify(problem), {
    status,
    headers: { "content-type": "application/problem+json", ...HEADERS_BY_STATUS[status], ...headers },
  });
}
