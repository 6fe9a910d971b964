import {
  A2A_PROTOCOL_VERSION,
  A2A_VERSION_HEADER,
  AgentCard,
  formatSSEEvent,
  SSE_HEADERS,
} from "@a2a-js/sdk";
import { A2A_ERROR_CODE, ContentTypeNotSupportedError } from "@a2a-js/sdk/errors";
import { JsonRpcTransportHandler, ServerCallContext, validateVersion } from "@a2a-js/sdk/server";
import { z } from "zod";
import { SuretyError } from "#base";
import type { Peer } from "../peer.ts";
import { AgentHandler } from "./agent.ts";

/** Proxies and clients drop a stream that stays silent, as one does while a person decides. */
const HEARTBEAT_MS = 15_000;

const Envelope = z.looseObject({
  jsonrpc: z.literal("2.0"),
  method: z.string(),
  id: z.union([z.string(), z.int()]).nullish(),
});

/** `origin` is the gateway's, as its callers reach it. */
export async function agentCard({ client }: Peer, agentId: string, origin: string): Promise<object> {
  const agent = (await client.agents.active()).find(({ id }) => id === agentId);
  if (!agent) throw new SuretyError("not_found", `There is no active agent ${JSON.stringify(agentId)}.`);
  const { id, version, description = `The agent ${id}.` } = agent;
  return {
    name: id,
    description,
    version,
    supportedInterfaces: [
      { url: `${origin}/a2a/${id}`, protocolBinding: "JSONRPC", protocolVersion: A2A_PROTOCOL_VERSION },
    ],
    capabilities: { streaming: true, pushNotifications: false },
    securitySchemes: {
      key: { httpAuthSecurityScheme: { scheme: "Bearer", description: "A Surety API key." } },
    },
    securityRequirements: [{ schemes: { key: { list: [] } } }],
    defaultInputModes: ["text/plain", "application/json", "application/pdf", "image/png", "image/jpeg"],
    defaultOutputModes: ["text/plain", "application/json"],
    skills: [{ id, name: id, description, tags: ["surety"] }],
  };
}

type Call = { agentId: string; origin: string; request: Request; body: string };

/** A2A's JSON-RPC binding. */
export async function serveA2a(peer: Peer, { agentId, origin, request, body }: Call): Promise<Response> {
  const card = AgentCard.fromJSON(await agentCard(peer, agentId, origin));
  if (!/^application\/(a2a\+)?json\b/i.test(request.headers.get("content-type") ?? "")) {
    const error = new ContentTypeNotSupportedError("Send application/json.");
    return Response.json(failure(null, JsonRpcTransportHandler.mapToJSONRPCError(error)));
  }
  let json: unknown;
  try {
    json = JSON.parse(body);
  } catch {
    return Response.json(
      failure(null, { code: A2A_ERROR_CODE.PARSE_ERROR, message: "The body is not JSON." }),
    );
  }
  const { data: call } = Envelope.safeParse(json);
  if (!call)
    return Response.json(
      failure(null, { code: A2A_ERROR_CODE.INVALID_REQUEST, message: "The body is no JSON-RPC request." }),
    );
  const failed = (error: unknown) =>
    failure(call.id ?? null, JsonRpcTransportHandler.mapToJSONRPCError(error));

  try {
    // A client of version 0.3 sends no header, and has other names for every method.
    const requestedVersion =
      request.headers.get(A2A_VERSION_HEADER) || (call.method.includes("/") ? "0.3" : A2A_PROTOCOL_VERSION);
    validateVersion(requestedVersion, card, "JSONRPC");
    const handler = new JsonRpcTransportHandler(
      new AgentHandler(peer, { agentId, card, origin, signal: request.signal }),
    );
    const reply = await handler.handle({ params: {}, ...call }, new ServerCallContext({ requestedVersion }));
    if (!(Symbol.asyncIterator in reply)) return Response.json(reply);
    // A refusal comes before the first event, and is an ordinary reply.
    return new Response(streamOf(await reply.next(), reply, failed), { headers: SSE_HEADERS });
  } catch (error) {
    return Response.json(failed(error));
  }
}

const failure = (id: string | number | null, error: object) => ({ jsonrpc: "2.0", id, error });

function streamOf(
  first: IteratorResult<object>,
  rest: AsyncIterator<object, void>,
  failed: (error: unknown) => object,
) {
  let pending: IteratorResult<object> | undefined = first;
  let heartbeat: NodeJS.Timeout | undefined;
  return new ReadableStream<Uint8Array>({
    async pull(stream) {
      heartbeat = setInterval(() => stream.enqueue(Buffer.from(":\n\n")), HEARTBEAT_MS);
      const { done, value } =
        pending ?? (await rest.next().catch((error: unknown) => ({ done: false, value: failed(error) })));
      clearInterval(heartbeat);
      pending = undefined;
      if (done) stream.close();
      else stream.enqueue(Buffer.from(formatSSEEvent(value)));
    },
    cancel() {
      clearInterval(heartbeat);
      void rest.return?.();
    },
  });
}
