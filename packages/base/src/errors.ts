import { toJson } from "./json.ts";

/** An expected failure, told to a person. The message is one line with the cause and the remedy. */
export class SuretyError extends Error {
  override name = "SuretyError";
  readonly code: string;
  /** The field of the input that it is about, for a form to point at. */
  declare readonly field?: string;

  constructor(code: string, message: string, options?: ErrorOptions & { field?: string }) {
    super(message, options);
    this.code = code;
    if (options?.field) this.field = options.field;
  }
}

/** Readable text for whatever was thrown. It never throws itself. */
export function messageOf(error: unknown): string {
  try {
    return describe(error);
  } catch {
    return "an error that can't be read";
  }
}

function describe(error: unknown): string {
  if (typeof error !== "object" || error === null) return String(error);
  const message: unknown = Reflect.get(error, "message");
  if (error instanceof Error) {
    if (message) return describe(message);
    // A host with several addresses fails with an error for each, and no message.
    if (error instanceof AggregateError && error.errors.length > 0)
      return error.errors.map(describe).join("; ");
    return describe(Reflect.get(error, "code") ?? error.cause ?? error.name);
  }
  if (typeof message !== "string") return toJson(error) ?? "an error that can't be read";
  const rest = toJson({ ...error, message: undefined, stack: undefined });
  return rest === "{}" ? message : `${message} ${rest}`;
}

/** These HTTP statuses come from a proxy that passed the request on, and got no usable answer to it. */
export function isGatewayFailure(status: unknown): boolean {
  return status === 502 || status === 504 || status === 520 || status === 524;
}
