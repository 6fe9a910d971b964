import { isRecord, messageOf } from "#base";

const BEFORE_SENDING =
  /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_(CONNECT_TIMEOUT|INVALID_ARG|NOT_SUPPORTED)|ERR_SSL_WRONG_VERSION_NUMBER)$|CERT|^UNABLE_TO_VERIFY/;

/** False only where fetch's failure proves that nothing was sent. */
export function mayHaveArrived(error: unknown): boolean {
  return !(error instanceof Error && cameBeforeSending(error.cause));
}

function cameBeforeSending(cause: unknown): boolean {
  // A host with several addresses has an error for each.
  if (cause instanceof AggregateError) return cause.errors.every(cameBeforeSending);
  if (!isRecord(cause)) return false;
  // Fetch's refusal of another protocol's port has no code.
  return (
    cause.syscall === "connect" || BEFORE_SENDING.test(String(cause.code)) || cause.message === "bad port"
  );
}

/** Fetch says only "fetch failed", and keeps the reason as the cause. */
export function causeOf(error: unknown): string {
  if (error instanceof AggregateError) return causeOf(error.errors[0]);
  return error instanceof TypeError && error.cause ? causeOf(error.cause) : messageOf(error);
}
