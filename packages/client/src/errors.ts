import { SuretyError } from "#base";
import { Problem } from "#contracts";

/** The gateway's refusal. The message is the problem's `detail`. */
export class GatewayError extends SuretyError {
  override name = "GatewayError";
  readonly status: number;
  readonly retryAfterMs: number;

  constructor({ code, detail, status }: Pick<Problem, "code" | "detail" | "status">, retryAfterMs = 0) {
    super(code, detail);
    this.status = status;
    this.retryAfterMs = retryAfterMs;
  }
}

export async function refusalIn(response: Response): Promise<GatewayError> {
  const { status, headers } = response;
  const problem = Problem.safeParse(await response.json().catch(() => undefined)).data;
  const detail = `The server answered ${status}, and not as Surety's gateway does. Check the URL.`;
  return new GatewayError(
    problem ?? { code: "bad_reply", status, detail },
    Number(headers.get("retry-after")) * 1000,
  );
}
