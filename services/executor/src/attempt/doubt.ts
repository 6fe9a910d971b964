import { isGatewayFailure, isRecord } from "#base";
import type { ToolResult } from "#contracts";
import { type Call, isInDoubt, isOwnWork } from "#state";
import type { Ending } from "./limit.ts";

/** From sockets, fetch, the HTTP parser and Postgres: the exchange had begun, and did not end. */
const BROKEN_OFF_CODE = new RegExp(
  `^(${[
    "ECONNRESET|ECONNABORTED|EPIPE|ETIMEDOUT|ESOCKETTIMEDOUT|ENETRESET|ENETDOWN|ENETUNREACH|EHOSTUNREACH",
    "UND_ERR_(SOCKET|ABORTED|HEADERS_TIMEOUT|BODY_TIMEOUT|RES_CONTENT_LENGTH_MISMATCH)|HPE_.*",
    "ABORT_ERR|ERR_CANCELED|ERR_STREAM_PREMATURE_CLOSE|ERR_HTTP2_(STREAM|SESSION)_(ERROR|CANCEL)",
    "08006|08007|57P01|57P02",
  ].join("|")})$`,
);
/** A client's own timeout has a name or a class, and no code. */
const GAVE_UP_NAME = /(Abort|Timeout)Error$/;
const MAX_CAUSES = 8;

/** Whether the error, or one that it wraps, says that a request may have arrived and its answer did not. */
export function brokeOff(error: unknown, depth = 0): boolean {
  if (!isRecord(error) || depth > MAX_CAUSES) return false;
  const { code, name, syscall, cause, errors, response } = error;
  if (syscall === "connect" || code === "UND_ERR_CONNECT_TIMEOUT") return false;
  const inner: unknown[] = Array.isArray(errors) ? errors : [];
  // Node gives the error of several failed connections the first one's code, and only they say "connect".
  if (inner.length > 0) return [cause, ...inner].some((one) => brokeOff(one, depth + 1));
  return (
    (typeof code === "string" && BROKEN_OFF_CODE.test(code)) ||
    [name, error.constructor?.name].some((one) => typeof one === "string" && GAVE_UP_NAME.test(one)) ||
    [error.status, error.statusCode, isRecord(response) && response.status].some(isGatewayFailure) ||
    brokeOff(cause, depth + 1)
  );
}

/**
 * Whether a side effect may have happened although its attempt failed. Told of a plain failure, the model
 * would call again under a new key. `call` is as it was before this attempt, whose failure says nothing
 * of an earlier one that is still in doubt.
 */
export function hidesAnEffect(
  call: Call,
  ending: Ending,
  { status, verification, facts }: ToolResult,
): boolean {
  if (status === "ok" || verification === "refuted") return false;
  // A check that hangs has simply failed, and is meant to run again.
  if (isInDoubt(call) || (facts?.inDoubt === true && isOwnWork(call))) return true;
  try {
    return "error" in ending
      ? brokeOff(ending.error)
      : ending.value instanceof Error && brokeOff(ending.value);
  } catch {
    // The error's own getters threw.
    return false;
  }
}
