import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { setImmediate as nextTurn } from "node:timers/promises";
import { messageOf } from "#base";
import { faultIn } from "./history.ts";
import { countTokens, render } from "./render.ts";
import { type Api, readRequest, type ScriptedRequest } from "./request.ts";
import { byStep, type Script } from "./script.ts";
import { fail, type RawTurn, raw, turnOf } from "./turns.ts";

export type ScriptedModelOptions = {
  /** A larger request is refused with `context_length_exceeded`. */
  contextWindow?: number;
  /** The models on offer. They are listed at /models, and any other is refused. By default any name will do. */
  models?: { id: string; shutdown_date?: string }[];
  /** By default a free one. */
  port?: number;
  /** False keeps `requests` empty, so that a long benchmark's memory stays flat. */
  record?: boolean;
};

export type ScriptedModel = {
  /** The `baseURL` to give a client. */
  url: string;
  /** In the order of their arrival, refused ones too. */
  requests: ScriptedRequest[];
  /** Why requests were refused before they reached the script. */
  refusals: string[];
  close(): Promise<void>;
};

/** A server of OpenAI's and Anthropic's APIs on loopback. It follows a script, and is as strict as a real provider. */
export async function startScriptedModel(
  script: Script,
  options: ScriptedModelOptions = {},
): Promise<ScriptedModel> {
  const { contextWindow, models, port = 0, record = true } = options;
  const respond = typeof script === "function" ? script : byStep(script);
  const requests: ScriptedRequest[] = [];
  const refusals: string[] = [];
  let served = 0;

  function refuse(message: string, code?: string): RawTurn {
    refusals.push(message);
    return fail(400, { message, code });
  }

  async function answer(incoming: IncomingMessage, serial: number): Promise<RawTurn> {
    const { method, url: path = "", headers } = incoming;
    if (models && method === "GET" && /\/models(\?|$)/.test(path)) {
      const list = JSON.stringify({ object: "list", data: models });
      return raw([list], { headers: { "content-type": "application/json" } });
    }
    const api = method === "POST" ? apiAt(path) : undefined;
    if (!api) return fail(404, { message: `The scripted model serves no ${method} ${path}.` });
    const request = readRequest({ api, path, headers, body: await text(incoming) });
    if (record) requests.push(request);

    if (models && !models.some(({ id }) => id === request.model)) {
      return fail(404, { code: "model_not_found", message: `The model "${request.model}" does not exist.` });
    }
    const fault = faultIn(request.messages);
    if (fault) return refuse(`Invalid history: ${fault}.`);
    if (contextWindow !== undefined && countTokens(request) > contextWindow) {
      const message = `The request has ${countTokens(request)} tokens, and the context window holds ${contextWindow}.`;
      return refuse(message, "context_length_exceeded");
    }
    try {
      const line = await respond(request);
      const turn = turnOf(line);
      await turn.wait?.();
      return turn.kind === "raw" ? turn : render(turn, request, serial);
    } catch (error) {
      // A 400 is final, so the run shows the script's mistake at once, with no retries.
      return fail(400, { message: `The script failed: ${messageOf(error)}` });
    }
  }

  const server = createServer({ keepAliveTimeout: 60_000 }, (incoming, response) => {
    const serial = ++served;
    response.setHeader("x-request-id", `req_${serial}`);
    answer(incoming, serial)
      .catch((error: unknown) => refuse(`Invalid request: ${messageOf(error)}.`))
      .then((turn) => write(response, turn))
      .catch(() => response.destroy());
  });
  await once(server.listen(port, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests,
    refusals,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

function apiAt(path: string): Api | undefined {
  if (/\/chat\/completions(\?|$)/.test(path)) return "chat";
  if (/\/messages(\?|$)/.test(path)) return "messages";
  return /\/responses(\?|$)/.test(path) ? "responses" : undefined;
}

async function write(
  response: ServerResponse,
  { status, headers, chunks, pace, end = "close" }: RawTurn,
): Promise<void> {
  response.writeHead(status, headers);
  if (end === "close" && chunks.length === 1) return void response.end(chunks[0]);
  response.flushHeaders();
  for (const chunk of chunks) {
    await pace?.(chunk);
    await new Promise((sent) => response.write(chunk, sent));
    await nextTurn();
  }
  if (end === "close") response.end();
  if (end === "drop") response.destroy();
}
