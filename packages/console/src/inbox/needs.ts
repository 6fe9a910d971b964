import type { Client, RunSummary } from "#client";
import { MAX_PAGE } from "#contracts";

type Needy = { runs: RunSummary[]; more: boolean };

async function oldest(client: Client, needs: "answer" | "resolution", wanted: number): Promise<Needy> {
  const runs: RunSummary[] = [];
  let after: string | undefined;
  do {
    const limit = Math.min(wanted - runs.length, MAX_PAGE);
    const page = await client.list({ needs, oldestFirst: true, after, limit });
    runs.push(...page.runs);
    after = page.next;
  } while (after && runs.length < wanted);
  return { runs, more: after !== undefined };
}

/** The oldest runs that wait for a person, and whether there are more than these. */
export async function runsInNeed(client: Client, wanted: number): Promise<Needy> {
  const lists = await Promise.all([oldest(client, "answer", wanted), oldest(client, "resolution", wanted)]);
  const runs = new Map(lists.flatMap((list) => list.runs).map((run) => [run.runId, run]));
  return {
    runs: [...runs.values()].sort((a, b) => a.createdAt - b.createdAt).slice(0, wanted),
    more: runs.size > wanted || lists.some(({ more }) => more),
  };
}
