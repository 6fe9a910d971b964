import { once } from "node:events";
import { Writable } from "node:stream";
import { serveMcpOverStdio } from "#protocols";
import { withLiveClient } from "../connect.ts";
import type { ProjectFlags } from "../flags.ts";
import { askedToEnd } from "../signals.ts";

/** Serves until the editor closes its end. */
export function mcp(flags: ProjectFlags): Promise<void> {
  return withOwnStdout((output) =>
    withLiveClient(flags, async (client) => {
      const peer = { client, id: "stdio", stopping: new AbortController().signal };
      const server = serveMcpOverStdio(peer, output);
      await Promise.race([once(process.stdin, "end"), askedToEnd()]);
      await server.close();
    }),
  );
}

/** The config runs in this process, and what it prints would break the protocol. That goes to standard error. */
async function withOwnStdout(use: (output: Writable) => Promise<void>): Promise<void> {
  const { stdout, stderr } = process;
  const write = stdout.write.bind(stdout);
  stdout.write = stderr.write.bind(stderr);
  try {
    await use(new Writable({ write: (chunk: Buffer, _, done) => void write(chunk, done) }));
  } finally {
    stdout.write = write;
  }
}
