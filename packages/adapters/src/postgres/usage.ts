import { EVAL_LABEL, type UsageGroup, type UsageTotals } from "#contracts";
import { type RawBuilder, sql } from "#kysely";
import { NOBODY, type Usage } from "#runtime";
import { type Db, lockName } from "./database.ts";
import { SPANS, stretchesOf } from "./usage-spans.ts";

const NOTES_AT_ONCE = 2_000;
/** The migration notes whole runs. A reply takes 0.1 ms to count, so 2,000 long runs would outlast the query's timeout. */
const EVENTS_AT_ONCE = 10_000;
const EPOCH = sql`date '1970-01-01'`;
const EVENTS = sql`to_seq - from_seq + 1`;
const A_BATCH = sql`ctid = any(array(
  select ctid from (
    select ctid, sum(${EVENTS}) over (rows unbounded preceding) - (${EVENTS}) as earlier
    from (select ctid, * from uncounted limit ${NOTES_AT_ONCE}) notes
  ) notes where earlier < ${EVENTS_AT_ONCE}))`;

/** Every run and every request is under one agent, so those rows also give the days and the workspaces. */
const FROM_AGENTS: Partial<Record<UsageGroup, RawBuilder<string>>> = {
  day: sql`to_char(day, 'YYYY-MM-DD') collate "C"`,
  workspace: sql`workspace_id`,
};

export function postgresUsage(db: Db): Usage {
  return {
    async catchUp() {
      if ((await sql`select from uncounted limit 1`.execute(db)).rows.length === 0) return true;
      const { notes, events } = await db.transaction().execute((transaction) => count(transaction, A_BATCH));
      return notes < NOTES_AT_ONCE && events < EVENTS_AT_ONCE;
    },

    async report(filter) {
      const { workspaceId, groupBy, evals = false, after, limit } = filter;
      const derived = FROM_AGENTS[groupBy];
      const parts = stretchesOf(filter).map(
        ({ span, from, before }) => sql`
          select ${derived ?? sql`key`} as key, runs, input_tokens, output_tokens, cost_usd from usage
          where dimension = ${derived ? "agent" : groupBy} and (${evals} or not is_eval)
            and ${workspaceId === undefined ? sql`true` : sql`workspace_id = ${workspaceId}`}
            and span = ${span} and day >= ${EPOCH} + ${from}::integer and day < ${EPOCH} + ${before}::integer`,
      );
      const { rows } = await sql<UsageTotals & { key: string }>`
        select key, sum(runs::float8) as runs, sum(input_tokens::float8) as input_tokens,
          sum(output_tokens::float8) as output_tokens, sum(cost_usd) as cost_usd
        from (${sql.join(parts, sql` union all `)}) parts
        where ${after === undefined ? sql`true` : sql`key > ${after}`}
        group by key order by key limit ${limit}`.execute(db);
      return rows;
    },
  };
}

const ADD_TO_ROW = sql`
  on conflict (dimension, workspace_id, span, day, key, is_eval) do update set
    runs = usage.runs + excluded.runs, cost_usd = usage.cost_usd + excluded.cost_usd,
    input_tokens = usage.input_tokens + excluded.input_tokens,
    output_tokens = usage.output_tokens + excluded.output_tokens,
    only_user = case when usage.only_user = excluded.only_user then usage.only_user end`;

const SUMS = sql`sum(runs), sum(input_tokens), sum(output_tokens), sum(cost_usd)`;

type Counted = { notes: number; events: number };

/**
 * Moves these notes into the sums, and returns how many there were. One caller counts at a time, so whoever has had
 * a turn sees all that was noted before. A fork's copied events were paid for by its original. A reply doesn't name
 * its model: the request does, and a run's first request to a model counts the run for it.
 */
async function count(transaction: Db, notes: RawBuilder<unknown>): Promise<Counted> {
  await lockName(transaction, "usage");
  // Both searches for a request go back through the index, and stop at the nearest. Postgres can't know that it is
  // near, and would rather read and sort the whole run for each reply.
  await sql`set local enable_sort = off`.execute(transaction);
  const { rows } = await sql<Counted>`
    with note as (delete from uncounted where ${notes} returning *),
    owner as materialized (
      select id as run, workspace_id, agent_id, user_id, (input -> 'labels')::jsonb as labels,
        case when input -> 'parent' is null then coalesce((input #>> '{fork,at}')::integer, 0) else 0 end as inherited
      from (select distinct run from note) noted,
        lateral (select * from runs where id = noted.run offset 0) runs,
        lateral (select readable(data) as input from events where run = noted.run and seq = 1 offset 0) accepted
    ),
    spend as materialized (
      select owner.*, (to_timestamp(at / 1000) at time zone 'UTC')::date as day, (type = 'run.accepted')::integer as runs,
        coalesce((tokens ->> 'inputTokens')::bigint, 0) as input_tokens,
        coalesce((tokens ->> 'outputTokens')::bigint, 0) as output_tokens,
        coalesce((tokens ->> 'costUsd')::float8, 0) as cost_usd,
        coalesce(labels @> ${JSON.stringify(EVAL_LABEL)}::jsonb, false) as is_eval, request.model,
        (request.seq > inherited and (
          select seq from events where run = owner.run and seq > inherited and seq < request.seq
            and type = 'model.requested' and readable(data) ->> 'model' = request.model
          order by seq desc limit 1) is null)::integer as model_runs
      from note join owner using (run)
      cross join lateral (
        select seq, at, type, case when seq > 1 then readable(data) -> 'usage' end as tokens,
          case when seq > 1 then readable(data) ->> 'request' end as number
        from events where run = note.run and seq between from_seq and to_seq
          and (type = 'run.accepted' or type in ('model.responded', 'model.failed') and seq > inherited) offset 0
      ) event
      left join lateral (
        select seq, readable(data) ->> 'model' as model from events
        where run = note.run and seq < event.seq and type = 'model.requested' and readable(data) ->> 'request' = number
        order by seq desc limit 1
      ) request on true
    ),
    share as (
      select workspace_id, day, is_eval, input_tokens, output_tokens, cost_usd, under.* from spend, lateral (
        values ('agent', agent_id, runs, null), ('model', model, coalesce(model_runs, 0), null),
          ('user', user_id, runs, user_id)
        union all select 'label.' || key, value, runs, user_id from jsonb_each_text(labels)
      ) under(dimension, key, runs, user_id) where key is not null
    ),
    counted as (
      insert into usage
      select ${SUMS}, start, span, is_eval, dimension, workspace_id, key,
        case when min(user_id) = max(user_id) then min(user_id) end
      from share, unnest(${SPANS}::text[]) span, cast(date_trunc(span, day::timestamp) as date) start
      group by dimension, workspace_id, span, start, key, is_eval ${ADD_TO_ROW}
    )
    select count(*)::integer as notes, coalesce(sum(${EVENTS}), 0)::float8 as events from note`.execute(
    transaction,
  );
  await sql`set local enable_sort to default`.execute(transaction);
  return rows[0] as Counted;
}

/** Call it before the runs' events are deleted. */
export async function countRuns(transaction: Db, ids: string[]): Promise<void> {
  await count(transaction, sql`run = any(${ids}::bigint[])`);
}

/** A user's spend stays, under no name. So does that of each label value which nobody else has used. */
export async function anonymize(transaction: Db, inWorkspace: RawBuilder<boolean>, userId: string) {
  // This takes the lock, and shows who else has lately used a value.
  await count(transaction, A_BATCH);
  await sql`
    with hers as (
      select distinct dimension, workspace_id, key from usage where ${inWorkspace} and only_user = ${userId}
    ), telling as (
      table hers except select dimension, workspace_id, key from usage join hers using (dimension, workspace_id, key)
      where only_user is distinct from ${userId}
    ), removed as (
      delete from usage where only_user = ${userId} and (dimension, workspace_id, key) in (table telling) returning *
    )
    insert into usage select ${SUMS}, day, span, is_eval, dimension, workspace_id, ${NOBODY}, null from removed
    group by dimension, workspace_id, span, day, is_eval ${ADD_TO_ROW}`.execute(transaction);
  await sql`update usage set only_user = null where ${inWorkspace} and only_user = ${userId}`.execute(
    transaction,
  );
}
