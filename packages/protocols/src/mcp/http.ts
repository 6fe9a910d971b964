import { randomUUID } from "node:crypto";
import { createMcpHandler, isLegacyRequest } from "@modelcontextprotocol/server";
import { z } from "zod";
import { SuretyError } from "#base";
import { Id } from "#contracts";
import { type Peer, runIdFor } from "../peer.ts";
import { keyedRunId, mcpServer, type Terms } from "./server.ts";

const SESSION = "mcp-session-id";
/** From this revision, a stream may begin with an event that has only an id. */
const RESUMABLE_FROM = "2025-11-25";

const RequestId = z.union([z.string(), z.number()]);
const Message = z.object({
  id: RequestId.optional(),
  method: z.string(),
  params: z
    .object({
      name: z.string().optional(),
      requestId: RequestId.optional(),
      _meta: z.looseObject({}).optional(),
    })
    .default({}),
});

/** All that another gateway needs to go on with a call. It travels as the stream's event id. */
const Cursor = z.object({ id: RequestId, name: z.string(), runId: Id, progressToken: RequestId.optional() });
type Cursor = z.infer<typeof Cursor>;

/** Streamable HTTP. `body` is the parsed JSON of a POST. No gateway keeps anything between requests. */
export async function serveMcp(peer: Peer, request: Request, body: unknown): Promise<Response> {
  if (await isLegacyRequest(request, body)) return serveWithSession(peer, request, body);
  return answer(peer, request, body, { abortCancels: true });
}

function answer(peer: Peer, request: Request, parsedBody: unknown, terms: Terms): Promise<Response> {
  return createMcpHandler(() => mcpServer(peer, terms)).fetch(request, { parsedBody });
}

/** The revisions of 2025. A call's run is named by its session and id, so a repeat, a cancel and a resume all find it. */
async function serveWithSession(peer: Peer, request: Request, body: unknown): Promise<Response> {
  const session = request.headers.get(SESSION);
  const lastEventId = request.headers.get("last-event-id");
  if (request.method === "GET" && lastEventId) return resume(peer, request, lastEventId);
  const { id, method, params } = Message.safeParse(body).data ?? {};
  const runOf = (requestId: unknown) => runIdFor("mcp", peer, session ?? randomUUID(), requestId);

  if (method === "notifications/cancelled") await cancel(peer, runOf(params?.requestId));
  if (method === "tools/call" && id !== undefined && params?.name) {
    const { name, _meta } = params;
    const runId = keyedRunId(peer, name, _meta) ?? runOf(id);
    const response = await answer(peer, request, body, { call: { runId }, abortCancels: false });
    return withCursor(peer, request, response, {
      id,
      name,
      runId,
      progressToken: RequestId.safeParse(_meta?.progressToken).data,
    });
  }
  const response = await answer(peer, request, body, { abortCancels: false });
  if (method === "initialize") response.headers.set(SESSION, randomUUID());
  return response;
}

/** The call may have ended, or have been another kind of request. */
async function cancel({ client }: Peer, runId: string): Promise<void> {
  await client.cancel(runId, { reason: "its MCP call was cancelled" }).catch((error: unknown) => {
    if (!(error instanceof SuretyError && ["unknown_run", "run_ended"].includes(error.code))) throw error;
  });
}

async function resume(
  peer: Peer,
  { url, headers: given, signal }: Request,
  eventId: string,
): Promise<Response> {
  const cursor = cursorIn(eventId);
  const { id, name, runId, progressToken } = cursor;
  const headers = new Headers(given);
  headers.set("accept", "application/json, text/event-stream");
  headers.set("content-type", "application/json");
  const request = new Request(url, { method: "POST", headers, signal });
  const call = {
    jsonrpc: "2.0",
    id,
    method: "tools/call",
    params: { name, arguments: { request: "Go on." }, _meta: { progressToken } },
  };
  return withCursor(
    peer,
    request,
    await answer(peer, request, call, { call: { runId, resumes: true }, abortCancels: false }),
    cursor,
  );
}

function cursorIn(eventId: string): Cursor {
  try {
    return Cursor.parse(JSON.parse(Buffer.from(eventId, "base64url").toString()));
  } catch {
    throw new SuretyError("invalid_input", "Last-Event-ID is not an id that this server has sent.");
  }
}

function withCursor({ stopping }: Peer, request: Request, response: Response, cursor: Cursor): Response {
  const isStream = response.headers.get("content-type")?.startsWith("text/event-stream");
  if (!response.body || !isStream || (request.headers.get("mcp-protocol-version") ?? "") < RESUMABLE_FROM)
    return response;
  const first = `id: ${Buffer.from(JSON.stringify(cursor)).toString("base64url")}\nretry: 500\ndata: \n\n`;
  const resumable = new TransformStream({
    start: (stream) => stream.enqueue(Buffer.from(first)),
    // A stream that ends without an answer is resumed, so a gateway that stops gives none.
    transform: (chunk, stream) => (stopping.aborted ? stream.terminate() : stream.enqueue(chunk)),
  });
  return new Response(response.body.pipeThrough(resumable), response);
}
