import { serveStdio } from "@modelcontextprotocol/server/stdio";
import type { Peer } from "../peer.ts";
import { mcpServer } from "./server.ts";

export function serveMcpOverStdio(peer: Peer): { close(): Promise<void> } {
  return serveStdio(() => mcpServer(peer, { abortCancels: true }));
}
