import { type Selectable, sql } from "#kysely";
import type { Webhook, Webhooks } from "#runtime";
import type { Db } from "./database.ts";
import type { Tables } from "./schema/tables.ts";

export function webhookOf({ position: _, previous, ...webhook }: Selectable<Tables["webhooks"]>): Webhook {
  return { ...webhook, ...(previous && { previous }) };
}

export function postgresWebhooks(db: Db): Webhooks {
  const inWorkspace = (workspaceId: string) =>
    db.selectFrom("webhooks").selectAll().where("workspaceId", "=", workspaceId);

  return {
    async create({ previous, ...webhook }) {
      await db
        .insertInto("webhooks")
        .values({ ...webhook, previous: JSON.stringify(previous ?? null) })
        .execute();
    },

    async find({ workspaceId, id }) {
      const row = await inWorkspace(workspaceId).where("id", "=", id).executeTakeFirst();
      return row && webhookOf(row);
    },

    list: async (workspaceId) =>
      (await inWorkspace(workspaceId).orderBy("position").execute()).map(webhookOf),

    async rotate({ workspaceId, id }, secret, until) {
      const row = await db
        .updateTable("webhooks")
        .set({ secret, previous: sql`json_build_object('secret', secret, 'until', ${until}::float8)` })
        .where((is) => is.and({ workspaceId, id }))
        .returningAll()
        .executeTakeFirst();
      return row && webhookOf(row);
    },

    /** The webhook goes first, so that no more is made or sent while a long history is removed. */
    async delete({ workspaceId, id }) {
      const deleted = await db
        .deleteFrom("webhooks")
        .where((is) => is.and({ workspaceId, id }))
        .executeTakeFirstOrThrow();
      if (deleted.numDeletedRows === 0n) return false;
      await db.deleteFrom("deliveries").where("webhookId", "=", id).execute();
      return true;
    },
  };
}
