import { sql } from "#kysely";
import type { Grant, PermitRequest, Place } from "#runtime";
import { type Candidate, UNHEARD_MS } from "../store/limits.ts";
import { type Db, epochMs, interval } from "./database.ts";

/** `now()` would be the start of the transaction, from before its wait for the lock. */
export const NOW = sql<Date>`statement_timestamp()`;
export const NOW_MS = epochMs("statement_timestamp()");

/** What its run says of a row of this table: `coming`, `queued`, `held`, or null for one that has lapsed. */
export function standingIn(table: "permits" | "model_queue") {
  const row = sql.table(table);
  return sql<string | null>`(
    select case when runs.seq < ${row}.seq and not finished then 'coming' else head -> 'permits' ->> ${row}.id end
    from runs where runs.run_id = ${row}.run_id and runs.workspace_id = ${row}.workspace_id)`;
}

/**
 * A place's turn follows its workspace's last, or else the one that is being served. So workspaces alternate,
 * however many places one of them has.
 */
export async function enqueue(db: Db, { id, model, tokens, limits }: PermitRequest, place: Place) {
  const { workspaceId, runId, seq, patienceMs } = place;
  await sql`
    insert into model_queue (id, model, workspace_id, run_id, seq, tokens, limits, patient_until, turn)
    values (
      ${id}, ${model}, ${workspaceId}, ${runId}, ${seq}, ${tokens}, ${JSON.stringify(limits)},
      ${NOW_MS} + ${patienceMs}::float8,
      1 + coalesce(
        (select max(turn) from model_queue where model = ${model} and workspace_id = ${workspaceId}),
        (select min(turn) from model_queue where model = ${model}), 0))
    on conflict do nothing`.execute(db);
}

export type Queued = Grant & Candidate & { standing: string | null };

/** With `impatientFirst`, those that an outage no longer holds back come before the others. */
export async function frontOf(
  db: Db,
  model: string,
  count: number,
  impatientFirst: boolean,
): Promise<Queued[]> {
  const order = impatientFirst ? sql`patient_until > ${NOW_MS}, turn, position` : sql`turn, position`;
  const { rows } = await sql<Queued>`
    select id, workspace_id, run_id, seq, tokens, limits, patient_until, ${standingIn("model_queue")} as standing
    from (select * from model_queue where model = ${model} order by ${order} limit ${count}) model_queue
    order by ${order}`.execute(db);
  return rows;
}

/** Takes both out of the queue. A permit that comes from there has no worker and no timeout: its run speaks for it. */
export async function dequeue(db: Db, granted: Queued[], lapsed: Queued[]): Promise<void> {
  const idsOf = (places: Queued[]) => places.map(({ id }) => id);
  await sql`
    with gone as (delete from model_queue where id = any(${idsOf([...granted, ...lapsed])}) returning *)
    insert into permits (id, model, tokens, workspace_id, run_id, seq, worker, granted_at, expires_at)
    select id, model, tokens, workspace_id, run_id, seq, '', ${NOW}, 'infinity' from gone
    where id = any(${idsOf(granted)})`.execute(db);
}

/** The models that have a queue, and the grants that have gone unheard. It also releases those that have lapsed. */
export async function survey(db: Db): Promise<{ models: string[]; unheard: Grant[] }> {
  const { rows } = await sql<{ models: string[]; unheard: Grant[] }>`
    with granted as (
      select *, ${standingIn("permits")} as standing from permits where run_id is not null and not released
    ), lapsed as (
      update permits set released = true where id in (
        select id from permits where id in (select id from granted where standing is null) for update skip locked)
    )
    select array(select distinct model from model_queue) as models, (
      select coalesce(json_agg(json_build_object('id', id, 'workspaceId', workspace_id, 'runId', run_id, 'seq', seq)), '[]')
      from granted where standing = 'queued' and granted_at <= ${NOW} - ${interval(UNHEARD_MS)}) as unheard`.execute(
    db,
  );
  return rows[0] ?? { models: [], unheard: [] };
}
