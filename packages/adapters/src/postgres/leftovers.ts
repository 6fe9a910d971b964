import { sql } from "#kysely";
import type { FeedSource, Leftover } from "#runtime";
import type { Db } from "./database.ts";

/** A purge adds the rows, and the feed's relay takes them. */
export function postgresLeftovers(db: Db): Pick<FeedSource, "leftovers" | "markErased"> {
  return {
    async leftovers(limit, workspaceId) {
      const which = workspaceId === undefined ? sql`true` : sql`workspace_id = ${workspaceId}`;
      return (await sql<Leftover>`select * from leftovers where ${which} limit ${limit}`.execute(db)).rows;
    },

    async markErased(runs) {
      await sql`
        delete from leftovers where (workspace_id, run_id) in (select * from unnest(
          ${runs.map((run) => run.workspaceId)}::text[], ${runs.map((run) => run.runId)}::text[]))`.execute(
        db,
      );
    },
  };
}
