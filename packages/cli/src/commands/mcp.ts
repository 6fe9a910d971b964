import { once } from "node:events";
import { serveMcpOverStdio } from "#protocols";
import { withLiveClient } from "../connect.ts";
import type { ProjectFlags } from "../flags.ts";
import { askedToEnd } from "../signals.ts";

/** Serves until the editor closes its end. Standard output carries only the protocol. */
export function mcp(flags: ProjectFlags): Promise<void> {
  return withLiveClient(flags, async (client) => {
    const server = serveMcpOverStdio({ client, id: "stdio", stopping: new AbortController().signal });
    await Promise.race([once(process.stdin, "end"), askedToEnd()]);
    await server.close();
  });
}
