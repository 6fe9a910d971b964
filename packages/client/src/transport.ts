import { messageOf, SuretyError } from "#base/errors";
import { Backoff } from "./backoff.ts";
import { Deadline } from "./deadline.ts";
import { refusalIn } from "./errors.ts";

export type Connection = {
  /** The gateway's address. It may have a path, behind a proxy. */
  url: string;
  /** For the operator's key: the workspace to act in. `default`, if absent. */
  workspaceId?: string;
  /** How long a request that is safe to repeat is tried again. 3 s, if absent. */
  retryMs?: number;
  /** How long `wait` and `follow` outlast a gateway that has gone away. 5 minutes, if absent. */
  reconnectMs?: number;
  /** In place of the global `fetch`. */
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
};

export type Call = {
  method?: "GET" | "POST" | "PUT" | "DELETE";
  path: string;
  query?: Record<string, string | number | boolean | undefined>;
  headers?: Record<string, string>;
  json?: unknown;
  body?: RequestInit["body"];
  signal?: AbortSignal;
  /** A second copy would act again, so it is sent again only if the gateway said that it took none. */
  once?: boolean;
  retryMs?: number;
  timeoutMs?: number;
};

/** Puts values into a path as text. */
export function path(parts: TemplateStringsArray, ...values: string[]): string {
  return String.raw(parts, ...values.map(encodeURIComponent));
}

export class Transport {
  readonly retryMs: number;
  readonly reconnectMs: number;
  readonly #connection: Connection;
  readonly #base: URL;
  readonly #authorization: string;

  constructor(connection: Connection, secret: string) {
    const { url, workspaceId } = connection;
    if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
      throw new SuretyError(
        "invalid_setting",
        "The gateway's URL is not valid. Write it as http://host:port.",
      );
    }
    if (!/^[!-~]+$/.test(secret.trim())) {
      throw new SuretyError(
        "invalid_setting",
        "The API key is empty or has characters that no key has. Copy it again.",
      );
    }
    if (workspaceId !== undefined && !/^[!-~]+$/.test(workspaceId))
      throw new SuretyError(
        "invalid_setting",
        `${JSON.stringify(workspaceId)} is not a workspace's id. Check it.`,
      );
    this.#connection = connection;
    this.#base = new URL(url.replace(/\/*$/, "/v1/"));
    this.#authorization = `Bearer ${secret.trim()}`;
    this.retryMs = connection.retryMs ?? 3000;
    this.reconnectMs = connection.reconnectMs ?? 300_000;
  }

  json<Reply>(call: Call): Promise<Reply> {
    return this.read(call, (response) => response.json() as Promise<Reply>);
  }

  /** Reading the body is part of each try, because a connection can break in the middle of it. */
  async read<Reply>(call: Call, take: (response: Response) => Promise<Reply>): Promise<Reply> {
    const backoff = new Backoff(call.retryMs ?? this.retryMs, call.signal);
    for (;;) {
      const deadline = new Deadline(call.timeoutMs ?? 120_000, call.signal);
      try {
        return await take(await this.open(call, deadline.signal));
      } catch (thrown) {
        const error = this.explain(thrown);
        if (call.once && error.code !== "rate_limited") throw error;
        await backoff.pauseOrThrow(error);
      } finally {
        deadline.end();
      }
    }
  }

  /** One try. It throws for any reply but a success. */
  async open({ method = "GET", path, query = {}, headers, json, body }: Call, signal: AbortSignal) {
    // A URL has no way to escape these: they would name another route.
    const dots = path.split("/").find((segment) => /^\.{0,2}$/.test(segment));
    if (dots !== undefined) throw new SuretyError("invalid_input", `"${dots}" is not an id. Check it.`);
    const url = new URL(path, this.#base);
    for (const [name, value] of Object.entries(query)) {
      if (value !== undefined) url.searchParams.set(name, String(value));
    }
    const response = await (this.#connection.fetch ?? fetch)(url.href, {
      method,
      signal,
      headers: {
        authorization: this.#authorization,
        ...(this.#connection.workspaceId && { "surety-workspace": this.#connection.workspaceId }),
        ...(json !== undefined && { "content-type": "application/json" }),
        ...headers,
      },
      body: json === undefined ? body : JSON.stringify(json),
    });
    if (!response.ok) throw await refusalIn(response);
    return response;
  }

  explain(error: unknown): SuretyError {
    if (error instanceof SuretyError) return error;
    const cause = messageOf((error instanceof Error && error.cause) || "") || messageOf(error);
    return new SuretyError(
      "unreachable",
      `No gateway answers at ${this.#base.origin} (${cause}). Check the URL, and that Surety is running.`,
      { cause: error },
    );
  }
}
