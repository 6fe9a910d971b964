import type { Client } from "#client";
import { type ForkTools, type RunEvent, Stubs } from "#contracts";
import { fold } from "#state";
import { withClient, withLiveClient } from "../connect.ts";
import { readDocument } from "../files.ts";
import { type AgentName, type ClientFlags, commandFor } from "../flags.ts";
import { followOrCancel } from "../following/follow.ts";
import { reportOf } from "../following/report.ts";
import { askedToEnd } from "../signals.ts";
import { note, paint, print, printJson } from "../terminal.ts";
import { nameOf } from "../words.ts";

type Flags = ClientFlags & { at: number; agent?: AgentName; tools: ForkTools; detach?: boolean };

const MODES = {
  recorded: "Its calls are answered from the log: no tool runs.",
  live: "Its calls are carried out, and each write needs approval.",
};

export function fork(original: string, flags: Flags & { stubs?: string }): Promise<void> {
  const { at, agent, tools, json, detach } = flags;
  const command = commandFor(flags);
  const file = flags.stubs;
  const stubs = file === undefined ? undefined : readDocument(Stubs, file);

  return (detach ? withClient : withLiveClient)(flags, async (client) => {
    const interrupted = askedToEnd();
    const forked = await client.fork(original, {
      at,
      tools,
      stubs,
      agentId: agent?.id,
      agentVersion: agent?.version,
    });
    const { runId } = forked;
    if (detach) return json ? printJson(forked) : print(runId);
    if (!json) {
      const moved = forked.at === at ? "" : `, the nearest to ${at} from which a run can go on`;
      const { agent: running } = await client.get(runId);
      note(`Run ${runId} goes on with ${nameOf(running)} from event ${forked.at}${moved}.`);
      note(paint("dim", MODES[tools]));
    }

    const watched = await withoutThePast(client, runId, forked.at);
    const result = await followOrCancel(watched, runId, interrupted, {
      quiet: json ?? false,
      commandFor: command,
    });
    process.exitCode = result.outcome === "completed" ? 0 : 1;
    if (json) return printJson({ ...(await client.get(runId)), at: forked.at });
    for (const line of reportOf(runId, result, command)) print(...line);
    print(paint("dim", `Compare: ${command(`diff ${original} ${runId}`)}`));
  });
}

/** Of what the fork inherits, only its open calls are news. Its old approvals must not be put to anyone again. */
async function withoutThePast(client: Client, forkId: string, at: number): Promise<Client> {
  const inherited = (await client.events(forkId)).slice(0, at);
  const open = new Set(fold(inherited).calls.map(({ callId }) => callId));
  const isOpen = ({ type, data }: RunEvent) =>
    (type === "tool.requested" || type === "input.requested") && open.has(data.callId);
  return {
    ...client,
    async *follow(runId, options) {
      if (runId === forkId) yield* inherited.filter(isOpen);
      yield* client.follow(runId, { ...options, after: runId === forkId ? at : 0 });
    },
  };
}
