import type { RunSummary, RunsQuery } from "#contracts";
import { withReadingClient } from "../connect.ts";
import type { ClientFlags } from "../flags.ts";
import { note, printJson, printTable } from "../terminal.ts";
import { nameOf, timeOf } from "../words.ts";

type Flags = ClientFlags &
  Pick<
    RunsQuery,
    "status" | "needs" | "sleeping" | "outcome" | "label" | "from" | "to" | "after" | "limit" | "evals"
  > & {
    agent?: string;
    user?: string;
    conversation?: string;
  };

export async function runs(words: string[], flags: Flags): Promise<void> {
  const { status, needs, after, limit, agent: agentId, user: userId, conversation: conversationId } = flags;
  const search = {
    q: words.join(" "),
    outcome: flags.outcome,
    label: flags.label,
    from: flags.from,
    to: flags.to,
  };
  const page = await withReadingClient(flags, (client) =>
    client.list({
      ...search,
      sleeping: flags.sleeping,
      evals: flags.evals,
      status,
      needs,
      after,
      limit,
      agentId,
      userId,
      conversationId,
    }),
  );
  if (flags.json) return printJson(page);
  if (page.runs.length === 0) return note("There are no such runs.");
  printTable(
    ["RUN", "STATE", "AGENT", "STARTED", "REQUEST"],
    page.runs.map((run) => [run.runId, stateOf(run), nameOf(run.agent), timeOf(run.createdAt), run.title]),
  );
  if (page.next) note(`For more, add --after ${page.next}`);
}

function stateOf({ status, outcome, asks, unknownTools, setAside, sleep }: RunSummary): string {
  const asleep = sleep && (sleep.until ? `asleep until ${timeOf(sleep.until)}` : "asleep");
  const remarks = [
    asleep,
    asks > 0 && "asks",
    unknownTools.length > 0 && "unknown effect",
    setAside && "set aside",
  ];
  return [outcome ?? status, ...remarks].filter(Boolean).join(", ");
}
