import { sql } from "#kysely";
import type { Grant, PermitAnswer, PermitRequest, Permits } from "#runtime";
import {
  admit,
  admitInOrder,
  behindOthers,
  candidateOf,
  type Load,
  MAX_GRANTS,
  MINUTE_MS,
  mayOvertake,
  SILENT_MS,
} from "../store/limits.ts";
import { afterReport, isDown, type Outage } from "../store/outage.ts";
import { type Db, interval, lockName } from "./database.ts";
import { dequeue, enqueue, frontOf, NOW, NOW_MS, standingIn, survey } from "./model-queue.ts";

const RECENT = sql<boolean>`granted_at > ${NOW} - ${interval(MINUTE_MS)}`;
const OVER = sql<boolean>`(released or expires_at <= ${NOW})`;
const OPEN = sql<boolean>`case
  when ${OVER} then false
  when run_id is not null then ${standingIn("permits")} is not null
  else greatest(granted_at, (select beat_at from workers where id = worker)) > ${NOW} - ${interval(SILENT_MS)} end`;

/** A request that ends makes room for one more, so the queue is read in small pieces. */
const PLACES_AT_ONCE = 4;

const hasQueue = (model: string) => sql<boolean>`exists (select from model_queue where model = ${model})`;
const outageOf = (model: string) => sql<Outage | null>`(select outage from outages where model = ${model})`;

/** Takes the model's lock. It also removes the permits, of any model, that no longer count for anything. */
async function lockLoad(transaction: Db, model: string, id = "") {
  await lockName(transaction, `model ${model}`);
  const { outage, ...load } = await transaction
    .with("spent", (query) =>
      query
        .deleteFrom("permits")
        .where(
          sql<boolean>`id in (select id from permits where not ${RECENT} and ${OVER} for update skip locked)`,
        ),
    )
    .selectFrom("permits")
    .where("model", "=", model)
    .select([
      sql<boolean | null>`bool_or(id = ${id} and (${RECENT} or not ${OVER}))`.as("isGranted"),
      sql<number>`count(*) filter (where ${OPEN})::int`.as("open"),
      sql<number>`count(*) filter (where ${RECENT})::int`.as("requests"),
      sql<number>`coalesce(sum(tokens) filter (where ${RECENT}), 0)`.as("tokens"),
      sql<number>`coalesce(extract(epoch from ${NOW} - min(granted_at) filter (where ${RECENT})) * 1000, 0)::float8`.as(
        "oldestAgeMs",
      ),
      NOW_MS.as("now"),
      outageOf(model).as("outage"),
      hasQueue(model).as("hasQueue"),
    ])
    .executeTakeFirstOrThrow();
  return { ...load, outage: outage ?? undefined };
}

async function saveOutage(transaction: Db, model: string, before: Load, { outage }: Load): Promise<void> {
  if (outage === before.outage) return;
  await transaction.deleteFrom("outages").where("model", "=", model).execute();
  if (outage)
    await transaction
      .insertInto("outages")
      .values({ model, outage: JSON.stringify(outage) })
      .execute();
}

/** Grants places from the front of the queue for as long as there is room. */
async function advance(transaction: Db, model: string, change = (load: Load) => load): Promise<Grant[]> {
  const before = await lockLoad(transaction, model);
  let load = change(before);
  const grants: Grant[] = [];
  for (let count = PLACES_AT_ONCE, goesOn = before.hasQueue; goesOn; count *= 2) {
    const front = await frontOf(
      transaction,
      model,
      Math.min(count, MAX_GRANTS - grants.length),
      isDown(load.outage),
    );
    const lapsed = front.filter(({ standing }) => !standing);
    const { admitted, load: after } = admitInOrder(
      front.filter(({ standing }) => standing),
      load,
    );
    if (admitted.length + lapsed.length > 0) await dequeue(transaction, admitted, lapsed);
    grants.push(...admitted.map(({ id, workspaceId, runId, seq }) => ({ id, workspaceId, runId, seq })));
    load = after;
    goesOn = front.length > 0 && admitted.length + lapsed.length === front.length;
  }
  await saveOutage(transaction, model, before, load);
  return grants;
}

/** Joining a queue takes no lock, so a crowd that arrives doesn't hold up those who leave. */
async function acquire(transaction: Db, request: PermitRequest): Promise<PermitAnswer> {
  const { id, model, worker, tokens, timeoutMs, place } = request;
  const seen = await transaction
    .selectNoFrom([hasQueue(model).as("hasQueue"), outageOf(model).as("outage")])
    .executeTakeFirstOrThrow();
  const outage = seen.outage ?? undefined;
  const isTroubled = outage !== undefined;
  const isBehind = ({ hasQueue }: { hasQueue: boolean }) => hasQueue && !mayOvertake(request, outage);

  const load = isBehind(seen) ? undefined : await lockLoad(transaction, model, id);
  if (load?.isGranted) return { granted: true, isTroubled };
  const answer = load && !isBehind(load) ? admit(candidateOf(request, load.now), load) : behindOthers(outage);
  if ("granted" in answer) {
    if (place) await enqueue(transaction, request, place);
    return { ...answer, isTroubled };
  }
  const expiresAt = sql<Date>`${NOW} + ${interval(timeoutMs)}`;
  await transaction
    .insertInto("permits")
    .values({ id, model, worker, tokens, grantedAt: NOW, expiresAt })
    .execute();
  if (load) await saveOutage(transaction, model, load, answer);
  return { granted: true, isTroubled };
}

async function release(transaction: Db, id: string, tokensUsed: number | undefined): Promise<Grant[]> {
  const change =
    tokensUsed === undefined
      ? sql`delete from permits`
      : sql`update permits set released = true, tokens = ${tokensUsed}`;
  const { rows } = await sql<{ model: string }>`
    ${change} where id = ${id} and not released returning model`.execute(transaction);
  return rows[0] ? advance(transaction, rows[0].model) : [];
}

export function postgresPermits(db: Db): Permits {
  const inTransaction = <Value>(job: (transaction: Db) => Promise<Value>) => db.transaction().execute(job);
  return {
    acquire: (request) => inTransaction((transaction) => acquire(transaction, request)),
    release: (id, tokensUsed) => inTransaction((transaction) => release(transaction, id, tokensUsed)),
    report: (model, rebuff) =>
      inTransaction((transaction) =>
        advance(transaction, model, (load) => ({
          ...load,
          outage: afterReport(load.outage, rebuff, load.now),
        })),
      ),
    async sweep() {
      const { models, unheard } = await survey(db);
      const grants = models.map((model) => inTransaction((transaction) => advance(transaction, model)));
      return [...unheard, ...(await Promise.all(grants)).flat()];
    },
  };
}
