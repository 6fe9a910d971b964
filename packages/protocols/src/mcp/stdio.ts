import type { Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import type { Peer } from "../peer.ts";
import { mcpServer } from "./server.ts";

const CANCEL_MS = 5_000;

export function serveMcpOverStdio(peer: Peer, output: Writable): { close(): Promise<void> } {
  const open = new Set<Promise<unknown>>();
  function onCall(call: Promise<unknown>): void {
    const ended: Promise<unknown> = call.catch(() => {}).then(() => open.delete(ended));
    open.add(ended);
  }
  const server = serveStdio(() => mcpServer(peer, { abortCancels: true, onCall }), {
    transport: new StdioServerTransport(process.stdin, output),
  });
  return {
    /** Waits for the open calls to cancel their runs, which would otherwise go on unasked with the next stack. */
    async close() {
      await server.close();
      await Promise.race([Promise.all(open), sleep(CANCEL_MS, null, { ref: false })]);
    },
  };
}
