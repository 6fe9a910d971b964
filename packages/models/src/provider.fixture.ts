import type { ServerResponse } from "node:http";
import type { ModelExchange, ModelReply, Prompt, PromptMessage } from "#contracts";
import { site } from "../../../test/support/site.ts";
import { encodeRequest, type OpenAIOptions, openai } from "./index.ts";

export type Reply = (response: ServerResponse) => void;
type Options = Partial<OpenAIOptions>;

export const LOOKUP = { name: "lookup", description: "Look a key up.", inputSchema: { type: "object" } };
export const DONE = "data: [DONE]\n\n";

export const user = (text: string): PromptMessage => ({ role: "user", parts: [{ type: "text", text }] });

function prompt(changes: Partial<Prompt> = {}): Prompt {
  return { system: "Be brief.", messages: [user("Hello")], tools: [LOOKUP], ...changes };
}

/** The request's body, parsed. Nothing is sent. */
export function bodyFor(options: Options, changes: Partial<Prompt> = {}) {
  const { encoding } = openai({ model: "scripted", baseURL: "http://127.0.0.1/v1", ...options });
  return JSON.parse(encodeRequest(encoding, prompt(changes)));
}

/** The history after a reply, as it comes back from the log, with a result for each call. */
export function after(...replies: ModelReply[]): Partial<Prompt> {
  const turns = replies.flatMap((reply, step): PromptMessage[] => {
    const { text, calls, echo } = JSON.parse(JSON.stringify(reply)) as ModelReply;
    const own = calls.map((call, index) => ({ ...call, callId: `own-${step}-${index}` }));
    const results = own.map(({ callId }) => ({ role: "tool" as const, callId, text: "found" }));
    return [{ role: "assistant", text, calls: own, echo }, ...results];
  });
  return { messages: [user("Hello"), ...turns] };
}

export const delta = (fields: object) => ({
  id: "reply-1",
  choices: [{ delta: fields, finish_reason: null }],
});
export const text = (content: unknown) => delta({ content });
export const finish = (reason: string) => ({ choices: [{ delta: {}, finish_reason: reason }] });

export function piece(
  fields: { index?: number; id?: string; name?: string; json?: unknown },
  extra: object = {},
) {
  const { index, id, name, json } = fields;
  return delta({ tool_calls: [{ index, id, function: { name, arguments: json }, ...extra }] });
}

/** An object becomes an SSE event, and a string is sent as it is. */
export function sse(...events: (object | string)[]): string {
  return events
    .map((event) => (typeof event === "string" ? event : `data: ${JSON.stringify(event)}\n\n`))
    .join("");
}

export function streams(...events: (object | string)[]): Reply {
  return (response) => response.writeHead(200, { "content-type": "text/event-stream" }).end(sse(...events));
}

export function fallsSilentAfter(...events: (object | string)[]): Reply {
  return (response) => response.writeHead(200, { "content-type": "text/event-stream" }).write(sse(...events));
}

export function answers(status: number, body: unknown, headers: Record<string, string> = {}): Reply {
  return (response) =>
    response
      .writeHead(status, { "content-type": "application/json; charset=utf-8", ...headers })
      .end(typeof body === "string" ? body : JSON.stringify(body));
}

/** A server on loopback that gives every request this reply, until the test ends. */
export async function provider(reply: Reply) {
  const { url, received } = await site((_, response) => reply(response));
  return { baseURL: `${url}/v1`, requests: received };
}

export async function exchangeWith(reply: Reply, options: Options = {}, changes: Partial<Prompt> = {}) {
  const { baseURL, requests } = await provider(reply);
  const model = openai({ model: "scripted", baseURL, ...options });
  const deltas: string[] = [];
  const exchange = await model.send(encodeRequest(model.encoding, prompt(changes)), {
    signal: new AbortController().signal,
    onText: (shown) => deltas.push(shown),
  });
  return { ...exchange, deltas, requests, baseURL };
}

export function replyOf(exchange: ModelExchange): ModelReply {
  if ("error" in exchange) throw new Error(`Expected a reply, and got: ${exchange.error.message}`);
  return exchange.reply;
}

export function errorOf(exchange: ModelExchange) {
  if ("reply" in exchange) throw new Error(`Expected an error, and got: ${JSON.stringify(exchange.reply)}`);
  return exchange.error;
}

/** The body of the request that the same model gets after this reply. */
export function nextBody(exchange: ModelExchange & { baseURL: string }, options: Options = {}) {
  return bodyFor({ baseURL: exchange.baseURL, ...options }, after(replyOf(exchange)));
}

export async function replyTo(...events: (object | string)[]): Promise<ModelReply> {
  return replyOf(await exchangeWith(streams(...events)));
}

/** The names and arguments of the calls in a stream that ends properly. */
export async function callsIn(...events: object[]) {
  const { calls } = await replyTo(...events, finish("tool_calls"), DONE);
  return calls.map((call) => [call.name, call.arguments]);
}
