import { createHash } from "node:crypto";
import { sql } from "#kysely";
import type { Memories, Memory } from "#runtime";
import { termsOf } from "../store/terms.ts";
import type { Db } from "./database.ts";

export function postgresMemories(db: Db): Memories {
  const of = (workspaceId: string, userId?: string) =>
    db
      .selectFrom("memories")
      .select(["workspaceId", "userId", "id", "text", "runId", "callId", "at"])
      .where((is) => is.and({ workspaceId, userId }));

  return {
    async search({ workspaceId, userId }, query, limit) {
      const shared = sql<number>`length(terms) - length(ts_delete(terms, ${termsOf(query)}::text[]))`;
      return of(workspaceId, userId)
        .where(shared, ">", 0)
        .orderBy(shared, "desc")
        .orderBy("at", "desc")
        .orderBy("position", "desc")
        .limit(limit)
        .execute();
    },

    list({ workspaceId, userId, after, limit }) {
      const cursor = sql`(select at, position from memories where workspace_id = ${workspaceId} and id = ${after})`;
      return of(workspaceId, userId)
        .$if(after !== undefined, (query) => query.where(sql`(at, position)`, "<", cursor))
        .orderBy("at", "desc")
        .orderBy("position", "desc")
        .limit(limit)
        .execute();
    },

    async delete(workspaceId, id) {
      const deleted = await db
        .deleteFrom("memories")
        .where((is) => is.and({ workspaceId, id }))
        .executeTakeFirstOrThrow();
      return deleted.numDeletedRows > 0;
    },
  };
}

export async function addMemories(transaction: Db, memories: Memory[]): Promise<void> {
  if (memories.length === 0) return;
  const rows = memories.map(({ workspaceId, userId, id, text, runId, callId, at }) => ({
    workspaceId,
    userId,
    id,
    runId,
    callId,
    at,
    text: JSON.stringify(text),
    textSha256: createHash("sha256").update(JSON.stringify(text)).digest(),
    // Postgres's own parser takes a whole Chinese sentence for one word.
    terms: sql<string>`array_to_tsvector(${termsOf(text)}::text[])`,
  }));
  await transaction
    .insertInto("memories")
    .values(rows)
    .onConflict((known) => known.doNothing())
    .execute();
}
