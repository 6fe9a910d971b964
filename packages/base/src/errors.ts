/** An expected failure, told to a person. The message is one line with the cause and the remedy. */
export class SuretyError extends Error {
  override name = "SuretyError";
  readonly code: string;

  constructor(code: string, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
