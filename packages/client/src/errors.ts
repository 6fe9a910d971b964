import { SuretyError } from "#base/errors";
import type { Problem } from "#contracts";

/** The gateway's refusal. The message is the problem's `detail`. */
export class GatewayError extends SuretyError {
  override name = "GatewayError";
  readonly status: number;
  readonly retryAfterMs: number;

  constructor({ code, detail, status, field }: Omit<Problem, "type" | "title">, retryAfterMs = 0) {
    super(code, detail, { field });
    this.status = status;
    this.retryAfterMs = retryAfterMs;
  }
}

export async function refusalIn(response: Response): Promise<GatewayError> {
  const { status, headers } = response;
  // Checked by hand, because the schema would bring its library into every page.
  const { code, detail, field }: Record<string, unknown> = Object(
    await response.json().catch(() => undefined),
  );
  const strange = `The server answered ${status}, and not as Surety's gateway does. Check the URL.`;
  const isProblem = typeof code === "string" && typeof detail === "string";
  return new GatewayError(
    isProblem
      ? { code, detail, status, field: typeof field === "string" ? field : undefined }
      : { code: "bad_reply", detail: strange, status },
    Number(headers.get("retry-after")) * 1000,
  );
}
