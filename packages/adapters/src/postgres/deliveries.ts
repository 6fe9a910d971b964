import { type Selectable, sql } from "#kysely";
import type { Deliveries, Delivery } from "#runtime";
import type { Db } from "./database.ts";
import type { Tables } from "./schema/tables.ts";
import { webhookOf } from "./webhooks.ts";

type Row = Selectable<Tables["deliveries"]>;

function deliveryOf({ position: _, run: __, nextAttemptAt, lastAttempt, ...delivery }: Row): Delivery {
  return {
    ...delivery,
    ...(nextAttemptAt !== null && { nextAttemptAt }),
    ...(lastAttempt && { lastAttempt }),
  };
}

/** The append statement inserts them. */
export function postgresDeliveries(db: Db): Deliveries {
  const update = (webhookId: string, id: string) =>
    db.updateTable("deliveries").where((is) => is.and({ webhookId, id }));

  return {
    /** `waiting` steps through the index from one webhook to the next, so a long backlog costs one look-up. */
    async claim({ now, until, perWebhook, inFlight }) {
      const { rows } = await sql<Row>`
        with recursive waiting(id) as (
          select min(webhook_id) from deliveries where next_attempt_at is not null
          union all
          select (select min(webhook_id) from deliveries where next_attempt_at is not null and webhook_id > waiting.id)
          from waiting where id is not null
        ), due as materialized (
          select locked.* from waiting join webhooks using (id), lateral (
            select webhook_id, id from deliveries where webhook_id = waiting.id and next_attempt_at <= ${now}
            order by next_attempt_at
            limit ${perWebhook} - coalesce((${JSON.stringify(inFlight)}::jsonb ->> waiting.id)::int, 0)
            for no key update skip locked
          ) locked
        )
        update deliveries set attempts = attempts + 1, next_attempt_at = ${until}
        from due where (deliveries.webhook_id, deliveries.id) = (due.webhook_id, due.id)
        returning deliveries.*`.execute(db);
      if (rows.length === 0) return [];
      const ids = [...new Set(rows.map(({ webhookId }) => webhookId))];
      const found = await db.selectFrom("webhooks").selectAll().where("id", "in", ids).execute();
      const webhooks = new Map(found.map((row) => [row.id, webhookOf(row)]));
      return rows.flatMap((row) => {
        const webhook = webhooks.get(row.webhookId);
        return webhook ? [{ webhook, delivery: deliveryOf(row) }] : [];
      });
    },

    async record(claimed, { status, failures, lastAttempt, nextAttemptAt = null }) {
      await update(claimed.webhookId, claimed.id)
        .set({ status, failures, nextAttemptAt, lastAttempt: JSON.stringify(lastAttempt ?? null) })
        .where("nextAttemptAt", "=", claimed.nextAttemptAt ?? null)
        .execute();
    },

    async list(webhookId, { status, runId, after, limit }) {
      const own = db.selectFrom("deliveries").where("webhookId", "=", webhookId);
      let query = own.selectAll().where((is) => is.and({ status, runId }));
      if (after !== undefined)
        query = query.where("position", "<", own.select("position").where("id", "=", after));
      return (await query.orderBy("position", "desc").limit(limit).execute()).map(deliveryOf);
    },

    async resend(webhookId, id, now) {
      const row = await update(webhookId, id)
        .set({ status: "pending", failures: 0, nextAttemptAt: now })
        .returningAll()
        .executeTakeFirst();
      return row && deliveryOf(row);
    },
  };
}
