import { once } from "node:events";
import http, { type IncomingHttpHeaders, type IncomingMessage } from "node:http";
import https from "node:https";
import type { OpenAI } from "openai";
import type { Settings } from "../options.ts";
import { proxyAgentFor } from "./proxy.ts";
import type { Watchdog } from "./watchdog.ts";

export type HttpRequest = { method: "get" | "post"; path: string; body?: string };
export type HttpReply = { status: number; headers: IncomingHttpHeaders; body: IncomingMessage };

/**
 * A provider's API. The `openai` client writes each request's URL and headers, and Node's HTTP client
 * sends it. A Node stream in place of `fetch` saves 0.3 ms of about 0.8 a request.
 */
export class Endpoint {
  readonly #settings: Settings;
  /** Loaded on first use, because only the planner needs it. */
  #client: Promise<OpenAI> | undefined;

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  /** Resolves when the reply's headers have come, whatever its status. */
  async send({ method, path, body }: HttpRequest, key: string, watchdog: Watchdog): Promise<HttpReply> {
    const client = await (this.#client ??= createClient(this.#settings));
    const { url, req } = await client.buildRequest({ method, path, headers: this.#headers(key) });
    const agent = await proxyAgentFor(url);
    if (watchdog.verdict) throw new Error(watchdog.verdict.message);

    const transport = url.startsWith("https:") ? https : http;
    const request = transport.request(url, { method, agent, headers: Object.fromEntries(req.headers) });
    // An error after the headers also ends the reply's body, whose reader reports it.
    request.on("error", () => {});
    request.end(body);
    watchdog.onVerdict(() => request.destroy());
    watchdog.requestSent();

    const [reply] = (await watchdog.guard(once(request, "response"))) as [IncomingMessage];
    return { status: reply.statusCode ?? 0, headers: reply.headers, body: reply };
  }

  /** Null removes a header that the client would add. */
  #headers(key: string): Record<string, string | null> {
    const hasOwnAuthorization = Object.keys(this.#settings.headers).some((name) =>
      /^authorization$/i.test(name),
    );
    return {
      "content-type": "application/json",
      ...(!hasOwnAuthorization && { authorization: key ? `Bearer ${key}` : null }),
    };
  }
}

/** The first of these headers that the reply has. */
export function header({ headers }: Pick<HttpReply, "headers">, ...names: string[]): string | undefined {
  return names.map((name) => headers[name]?.toString()).find(Boolean);
}

async function createClient({ baseURL, headers, timeoutMs, usesOpenAIVariables }: Settings): Promise<OpenAI> {
  const { OpenAI } = await import("openai");
  return new OpenAI({
    baseURL: baseURL.origin + baseURL.pathname,
    defaultQuery: Object.fromEntries(baseURL.searchParams),
    defaultHeaders: usesOpenAIVariables ? headers : { ...withoutVariableHeaders(), ...headers },
    // The client insists on a key here, but each request brings its own.
    apiKey: "set for each request",
    timeout: timeoutMs,
  });
}

/** Removes the headers that the client takes from OPENAI_ORG_ID, OPENAI_PROJECT_ID and OPENAI_CUSTOM_HEADERS. */
function withoutVariableHeaders(): Record<string, null> {
  const custom = process.env.OPENAI_CUSTOM_HEADERS?.match(/^[^:\n]+(?=:)/gm) ?? [];
  const names = ["OpenAI-Organization", "OpenAI-Project", ...custom];
  return Object.fromEntries(names.map((name) => [name.trim(), null]));
}
