import { once } from "node:events";
import http, { type IncomingHttpHeaders, type IncomingMessage } from "node:http";
import https from "node:https";
import { proxyAgentFor } from "./proxy.ts";
import type { Watchdog } from "./watchdog.ts";

export type HttpRequest = { method: "get" | "post"; path: string; body?: string };
export type HttpReply = { status: number; headers: IncomingHttpHeaders; body: IncomingMessage };

/** Gives a request its URL and headers, as its API wants them. */
export type Address = (request: HttpRequest, key: string) => Promise<{ url: string; headers: Headers }>;

/** A provider's API. A Node stream in place of `fetch` saves 0.3 ms of about 0.8 a request. */
export class Endpoint {
  readonly #address: Address;

  constructor(address: Address) {
    this.#address = address;
  }

  /** Resolves when the reply's headers have come, whatever its status. */
  async send({ method, path, body }: HttpRequest, key: string, watchdog: Watchdog): Promise<HttpReply> {
    const { url, headers } = await this.#address({ method, path }, key);
    const agent = await proxyAgentFor(url);
    if (watchdog.verdict) throw new Error(watchdog.verdict.message);

    const transport = url.startsWith("https:") ? https : http;
    const request = transport.request(url, { method, agent, headers: Object.fromEntries(headers) });
    // An error after the headers also ends the reply's body, whose reader reports it.
    request.on("error", () => {});
    request.end(body);
    watchdog.onVerdict(() => request.destroy());
    watchdog.requestSent();

    const [reply] = (await watchdog.guard(once(request, "response"))) as [IncomingMessage];
    return { status: reply.statusCode ?? 0, headers: reply.headers, body: reply };
  }
}

/** The first of these headers that the reply has. */
export function header({ headers }: Pick<HttpReply, "headers">, ...names: string[]): string | undefined {
  return names.map((name) => headers[name]?.toString()).find(Boolean);
}
