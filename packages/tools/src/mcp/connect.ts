import { setTimeout as sleep } from "node:timers/promises";
import {
  Client,
  ClientCredentialsProvider,
  OAuthError,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  StreamableHTTPClientTransport,
  UnauthorizedError,
} from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { brief, SuretyError } from "#base";
import { causeOf, mayHaveArrived } from "../web/failure.ts";
import { exactFetch, withExactLines } from "./digits.ts";
import { refusesResult } from "./result.ts";
import { nameOf, type Server } from "./server.ts";

const CONNECT_TIMEOUT_MS = 60_000;
const PING_TIMEOUT_MS = 10_000;
const GOODBYE_MS = 2_000;
const COMPLAINT_CHARS = 300;

export async function connect(server: Server): Promise<Client> {
  const client = new Client({ name: "surety", version: "1" }, { versionNegotiation: { mode: "auto" } });
  const transport =
    "url" in server
      ? new StreamableHTTPClientTransport(new URL(server.url), {
          requestInit: { headers: server.headers },
          authProvider:
            server.oauth &&
            new ClientCredentialsProvider({ ...server.oauth, expectedIssuer: server.oauth.issuer }),
          fetch: exactFetch,
        })
      : withExactLines(new StdioClientTransport({ ...server, stderr: "pipe" }));
  let complaint = "";
  if (transport instanceof StdioClientTransport) {
    transport.stderr?.on("data", (chunk: Buffer) => {
      complaint = (complaint + chunk.toString()).slice(-COMPLAINT_CHARS);
    });
  }
  try {
    await client.connect(transport, { timeout: CONNECT_TIMEOUT_MS });
    return client;
  } catch (error) {
    await client.close();
    const cause = brief(`${causeOf(error)} ${complaint}`, 2 * COMPLAINT_CHARS);
    const remedy = "url" in server ? "its url, and that it runs" : "its command and args";
    throw new SuretyError(
      "mcp_unreachable",
      `Can't reach the ${nameOf(server)} (${cause}); check ${remedy}.`,
    );
  }
}

/** A server over HTTP keeps a session until it is told that it has ended. */
export async function disconnect(client: Client): Promise<void> {
  const { transport } = client;
  if (transport instanceof StreamableHTTPClientTransport)
    await Promise.race([
      transport.terminateSession().catch(() => {}),
      sleep(GOODBYE_MS, null, { ref: false }),
    ]);
  await client.close().catch(() => {});
}

/** Whether the server is there and still knows this client. Even an error is an answer. */
export function isAlive(client: Client): Promise<boolean> {
  const options = { timeout: PING_TIMEOUT_MS };
  return (client.getProtocolEra() === "modern" ? client.discover(options) : client.ping(options)).then(
    () => true,
    (error) => error instanceof ProtocolError,
  );
}

/** JSON-RPC's codes for a request that can't be parsed, is invalid, or has an unknown method or bad parameters. */
const REFUSALS = [-32700, -32600, -32601, -32602];
/** A server or a proxy that gave up on a request may have begun on it. */
const GAVE_UP = [408, 499];

/** False only where the server refused the call before its work, or never got it. */
export function mayHaveRun(error: unknown): boolean {
  if (error instanceof ProtocolError) return !REFUSALS.includes(error.code) || refusesResult(error.message);
  if (error instanceof UnauthorizedError || error instanceof OAuthError) return false;
  if (error instanceof SdkHttpError) return error.status >= 500 || GAVE_UP.includes(error.status);
  return mayHaveArrived(error);
}

export function isTimeout(error: unknown): boolean {
  return error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout;
}
