import { CompiledQuery } from "#kysely";
import type { Commit, CommitResult, Log } from "#runtime";
import { linkUploads, uploadsOf } from "../artifacts.ts";
import type { Database, DatabaseOptions } from "../database.ts";
import { addMemories } from "../memories.ts";
import type { Pack } from "../pack.ts";
import { changeTickets, mustWait } from "../tickets.ts";
import { type Entry, entryOf } from "./entry.ts";
import { groupWriter } from "./groups.ts";
import { appendStatement } from "./statement.ts";

const REFUSAL = `
  select case
    when exists (select from tombstones where workspace_id = $1 and run_id = $2) then 'purged'
    when coalesce((select seq from runs where workspace_id = $1 and run_id = $2), 0) <> $3 then 'conflict'
    when $3 = 0 and (select retired from agent_versions where id = $4 and version = $5) then 'retired'
  end as refusal`;

/** Each rolls a transaction back. */
class Refused extends Error {}
class Busy extends Error {}

/** Most commits are one append, and go in a group on `groups`. The rest take a transaction of their own. */
export function postgresCommit(
  database: Database,
  groups: Database,
  pack: Pack,
  logger: DatabaseOptions["logger"],
): Log["commit"] {
  const writeInGroup = groupWriter(groups, logger);

  async function refusalOf(entries: Entry[]): Promise<CommitResult | undefined> {
    for (const { run } of entries) {
      const values = [run.workspaceId, run.runId, run.expectedSeq, run.agentId, run.agentVersion];
      const [row] = await database.direct<{ refusal: CommitResult | null }>({
        name: "refusal",
        text: REFUSAL,
        values,
      });
      if (row?.refusal) return row.refusal;
    }
    return undefined;
  }

  async function writeAlone({ appends, memories, noWait }: Commit, entries: Entry[]): Promise<CommitResult> {
    const { text, values } = appendStatement(entries, "alone");
    try {
      await database.db.transaction().execute(async (transaction) => {
        const { rows } = await transaction.executeQuery(CompiledQuery.raw(text, values));
        if (rows.length < entries.length) throw new Refused();
        for (const append of appends) await linkUploads(transaction, append);
        await changeTickets(transaction, appends);
        if (noWait && (await mustWait(transaction, appends))) throw new Busy();
        await addMemories(transaction, memories);
      });
      return "committed";
    } catch (error) {
      if (error instanceof Busy) return "busy";
      if (error instanceof Refused) return (await refusalOf(entries)) ?? "conflict";
      throw error;
    }
  }

  return async (commit) => {
    const entries = await Promise.all(
      commit.appends.map((append, index) => entryOf(append, index === 0 ? commit.artifacts : [], pack)),
    );
    const [only] = entries;
    if (!only || !fitsInGroup(commit)) return writeAlone(commit, entries);
    if (await writeInGroup(only)) return "committed";
    return (await refusalOf(entries)) ?? writeAlone(commit, entries);
  };
}

function fitsInGroup({ appends, memories }: Commit): boolean {
  return (
    appends.length === 1 &&
    memories.length === 0 &&
    appends.every(({ events }) =>
      events.every((event) => !event.type.startsWith("lock.") && uploadsOf(event).length === 0),
    )
  );
}
