import { sql } from "kysely";
import type { PermitRequest, Permits } from "#runtime";
import { admit, type Load, MINUTE_MS, SILENT_MS } from "../store/limits.ts";
import { type Db, interval, lockName } from "./database.ts";

/** `now()` would be the start of the transaction, from before its wait for the lock. */
const NOW = sql<Date>`statement_timestamp()`;
const RECENT = sql<boolean>`granted_at > ${NOW} - ${interval(MINUTE_MS)}`;
const OVER = sql<boolean>`(released or expires_at <= ${NOW})`;

/** It also removes the permits, of any model, that no longer count for anything. */
async function loadOf(db: Db, { id, model }: PermitRequest) {
  const isHeard = sql`greatest(granted_at, beat_at) > ${NOW} - ${interval(SILENT_MS)}`;
  return db
    .with("spent", (query) =>
      query
        .deleteFrom("permits")
        .where(
          sql<boolean>`id in (select id from permits where not ${RECENT} and ${OVER} for update skip locked)`,
        ),
    )
    .selectFrom("permits")
    .leftJoin("workers", "workers.id", "permits.worker")
    .where("model", "=", model)
    .select([
      sql<boolean | null>`bool_or(permits.id = ${id} and (${RECENT} or not ${OVER}))`.as("isGranted"),
      sql<number>`count(*) filter (where not ${OVER} and ${isHeard})::int`.as("open"),
      sql<number>`count(*) filter (where ${RECENT})::int`.as("requests"),
      sql<number>`coalesce(sum(tokens) filter (where ${RECENT}), 0)`.as("tokens"),
      sql<number>`coalesce(extract(epoch from ${NOW} - min(granted_at) filter (where ${RECENT})) * 1000, 0)::float8`.as(
        "oldestAgeMs",
      ),
    ])
    .executeTakeFirstOrThrow() satisfies Promise<Load>;
}

export function postgresPermits(db: Db): Permits {
  return {
    acquire: (request) =>
      db.transaction().execute(async (transaction) => {
        const { id, model, worker, tokens, timeoutMs } = request;
        await lockName(transaction, `model ${model}`);
        const load = await loadOf(transaction, request);
        if (load.isGranted) return { granted: true };
        const answer = admit(request, load);
        if (answer.granted) {
          const expiresAt = sql<Date>`${NOW} + ${interval(timeoutMs)}`;
          await transaction
            .insertInto("permits")
            .values({ id, model, worker, tokens, grantedAt: NOW, expiresAt })
            .execute();
        }
        return answer;
      }),

    async release(id, tokensUsed) {
      const isOpen = sql<boolean>`id = ${id} and not released`;
      if (tokensUsed === undefined) await db.deleteFrom("permits").where(isOpen).execute();
      else
        await db.updateTable("permits").set({ released: true, tokens: tokensUsed }).where(isOpen).execute();
    },
  };
}
