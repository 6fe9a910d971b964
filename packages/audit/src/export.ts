import { SuretyError } from "#base";
import type { AgentRef, AgentView, RunEvent } from "#contracts";
import { readNamed } from "#state";
import { treeOf } from "./diagnosis/tree.ts";
import { type Entry, FORMAT, FORMAT_VERSION, linesOf } from "./format.ts";

/** The part of the client that an export reads through. */
export type Server = {
  events(runId: string): Promise<RunEvent[]>;
  artifacts: { download(sha256: string): Promise<Uint8Array> };
  agents: { list(agentId: string): Promise<AgentView[]> };
};

export function agentsIn(history: readonly RunEvent[]): (AgentRef & { event: RunEvent })[] {
  return history.flatMap((event) =>
    event.type === "run.accepted" || event.type === "run.forked" ? { ...event.data.agent, event } : [],
  );
}

/** The lines of a run's export. What the server no longer has is left out, for `verify` to report. */
export function exportRun(server: Server, runId: string): AsyncGenerator<string, string> {
  return linesOf(entriesOf(server, runId));
}

async function* entriesOf(server: Server, runId: string): AsyncIterable<Entry> {
  const events = (await treeOf(server, runId)).flat();
  yield { kind: FORMAT, data: { version: FORMAT_VERSION, runId } };

  const agents = new Map(agentsIn(events).map((agent) => [`${agent.id}@${agent.version}`, agent]));
  for (const { id, version } of agents.values()) {
    const versions = await server.agents.list(id).catch(unless("forbidden", "own_loader"));
    const { definition, pins } = versions?.find((view) => view.version === version) ?? {};
    yield { kind: "agent", data: { id, version, definition, pins } };
  }
  for (const event of events) yield { kind: "event", data: event };

  const download = (sha256: string) =>
    server.artifacts.download(sha256).then((content) => ({ content }), unless("unknown_artifact"));
  for await (const { sha256, found } of readNamed(events, download)) {
    if (found)
      yield { kind: "artifact", data: { sha256, base64: Buffer.from(found.content).toString("base64") } };
  }
}

function unless(...codes: string[]): (error: unknown) => undefined {
  return (error) => {
    if (!(error instanceof SuretyError && codes.includes(error.code))) throw error;
  };
}
