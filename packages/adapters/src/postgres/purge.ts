import { SuretyError } from "#base";
import { type RawBuilder, sql } from "#kysely";
import type { PurgeCounts, PurgeRequest } from "#runtime";
import { FOLDER } from "../store/tickets.ts";
import { type Db, interval } from "./database.ts";
import { anonymize, countRuns } from "./usage.ts";

/** How long an upload may wait for a run to name it. */
const UPLOAD_GRACE_MS = 24 * 3_600_000;
/** How long the feed keeps events. A purge of older runs has nothing to erase there. */
const FEED_MS = 7 * 24 * 3_600_000;
const TREES_AT_ONCE = 100;
const UPLOADS_AT_ONCE = 1_000;

type Scope = {
  inWorkspace: RawBuilder<boolean>;
  ofUser: RawBuilder<boolean>;
  before: number;
  /** Whether an upload that these runs name may go. That of a user who leaves doesn't wait for another run. */
  mayGo: RawBuilder<unknown>;
};
type ArtifactKey = { workspaceId: string; sha256: Buffer };

/** Each batch is a transaction, so a purge that is cut short leaves whole trees, and can be run again. */
export async function purge(db: Db, request: PurgeRequest): Promise<PurgeCounts> {
  const scope = scopeOf(request);
  const triggers = await removeTriggers(db, scope, request);
  const unfinished = request.olderThanMs === undefined ? await countUnfinished(db, scope) : undefined;
  if (request.dryRun) return { ...(await count(db, scope)), ...triggers, unfinished };

  // A token holds its user's id and context, and one for a conversation would go on starting turns.
  await sql`
    delete from keys where (conversation is not null or run_id is not null) and ${scope.inWorkspace} and ${scope.ofUser}
    and (expires_at <= ${Date.now()} or ${request.olderThanMs === undefined})`.execute(db);

  const counts = { ...triggers, unfinished, runs: 0, events: 0, artifacts: 0, memories: 0 };
  for (let after = "0"; !request.signal?.aborted; ) {
    const { rows } = await sql<{ id: string }>`
      select id from runs root where ${isDoomed(scope)} and id > ${after} order by id limit ${TREES_AT_ONCE}`.execute(
      db,
    );
    const roots = rows.map(({ id }) => id);
    const last = roots.at(-1);
    if (!last) break;
    const removed = await db.transaction().execute((transaction) => removeTrees(transaction, scope, roots));
    counts.runs += removed.runs;
    counts.events += removed.events;
    counts.artifacts += removed.artifacts;
    after = last;
  }
  counts.artifacts += await removeUploads(db, scope);
  await removeTickets(db);
  const { userId, olderThanMs } = request;
  if (userId !== undefined && olderThanMs === undefined)
    await db.transaction().execute((transaction) => anonymize(transaction, scope.inWorkspace, userId));
  const memories = await sql`delete from memories where ${isForgotten(scope)}`.execute(db);
  return { ...counts, memories: Number(memories.numAffectedRows) };
}

function scopeOf({ workspaceId, userId, olderThanMs }: PurgeRequest): Scope {
  if (workspaceId === undefined && userId === undefined && olderThanMs === undefined) {
    throw new SuretyError(
      "invalid_input",
      "A purge without a filter would remove everything. Give a workspace, a user or an age.",
    );
  }
  // Postgres ranks NaN above every number, so it would make everything old enough.
  if (olderThanMs !== undefined && !(olderThanMs >= 0)) {
    throw new SuretyError("invalid_input", `${olderThanMs} ms is not an age. Give zero or more.`);
  }
  return {
    inWorkspace: workspaceId === undefined ? sql`true` : sql`workspace_id = ${workspaceId}`,
    ofUser: userId === undefined ? sql`true` : sql`user_id = ${userId}`,
    before: olderThanMs === undefined ? Infinity : Date.now() - olderThanMs,
    mayGo:
      userId !== undefined && olderThanMs === undefined
        ? NOT_SCHEDULED
        : sql`(${GRACE_IS_OVER}) is not false`,
  };
}

/** Without an age, a user or a tenant is leaving. These go first, so that they start and send nothing more. */
async function removeTriggers(db: Db, scope: Scope, request: PurgeRequest) {
  if (request.olderThanMs !== undefined) return {};
  async function remove(rows: RawBuilder<unknown>): Promise<number | undefined> {
    const statement = request.dryRun ? sql`select 1 from ${rows}` : sql`delete from ${rows} returning 1`;
    return (await statement.execute(db)).rows.length || undefined;
  }
  return {
    schedules: await remove(sql`schedules where ${scope.inWorkspace} and ${scope.ofUser}`),
    webhooks:
      request.userId === undefined ? await remove(sql`webhooks where ${scope.inWorkspace}`) : undefined,
  };
}

const IN_TREE = sql`member.workspace_id = root.workspace_id and member.root_run_id = root.run_id`;

const isDoomed = ({ inWorkspace, ofUser, before }: Scope) => sql`
  run_id = root_run_id and ${inWorkspace} and ${ofUser}
  and not exists (select from runs member where ${IN_TREE} and (not finished or updated_at > ${before}))`;

const isForgotten = ({ inWorkspace, ofUser, before }: Scope) =>
  sql`${inWorkspace} and ${ofUser} and at <= ${before}`;

const membersOf = (roots: RawBuilder<unknown>) => sql`
  select member.* from (select * from runs root where ${roots}) root join runs member on ${IN_TREE}`;

/** What a schedule's input names waits for its next tick, however far off that is. */
const NOT_SCHEDULED = sql`
  (artifacts.workspace_id, encode(artifacts.sha256, 'hex')) not in (select workspace_id, unnest(uploads) from schedules)`;
const GRACE_IS_OVER = sql`uploaded_at < now() - ${interval(UPLOAD_GRACE_MS)} and ${NOT_SCHEDULED}`;
const LINKS = sql`
  select from run_artifacts link join runs on runs.id = link.run
  where link.sha256 = artifacts.sha256 and runs.workspace_id = artifacts.workspace_id`;

async function count(db: Db, scope: Scope): Promise<PurgeCounts> {
  const { rows } = await sql<PurgeCounts>`
    with doomed as (${membersOf(isDoomed(scope))}), candidate as (
      select workspace_id, sha256 from run_artifacts join doomed on id = run
      union select workspace_id, sha256 from artifacts where ${scope.inWorkspace} and ${GRACE_IS_OVER}
    )
    select count(*)::float8 as runs, coalesce(sum(seq), 0)::float8 as events,
      (select count(*)::float8 from memories where ${isForgotten(scope)}) as memories,
      (select count(*)::float8 from candidate join artifacts using (workspace_id, sha256)
        where ${scope.mayGo}
        and not exists (${LINKS} and not exists (select from doomed where doomed.id = link.run))) as artifacts
    from doomed`.execute(db);
  return rows[0] as PurgeCounts;
}

async function countUnfinished(db: Db, { inWorkspace, ofUser }: Scope): Promise<number | undefined> {
  const { rows } = await sql<{ runs: number }>`
    select count(*)::float8 as runs from runs where not finished and ${inWorkspace} and ${ofUser}`.execute(
    db,
  );
  return rows[0]?.runs || undefined;
}

async function removeTrees(transaction: Db, scope: Scope, roots: string[]) {
  const chosen = sql`id = any(${roots})`;
  // A late result can follow a run's end, so the trees are judged again once nothing can be added to them.
  await sql`${membersOf(chosen)} order by member.workspace_id, member.run_id for update of member`.execute(
    transaction,
  );
  const { rows: runs } = await sql<{ run: string }>`
    insert into tombstones (run, workspace_id, run_id)
    select id, workspace_id, run_id from (${membersOf(sql`${chosen} and ${isDoomed(scope)}`)}) doomed
    returning run`.execute(transaction);
  const ids = runs.map(({ run }) => run);
  await countRuns(transaction, ids);
  if (scope.before > Date.now() - FEED_MS) {
    await sql`
      insert into leftovers select updated_at, workspace_id, run_id from runs where id = any(${ids})`.execute(
      transaction,
    );
  }
  const events = await sql`delete from events where run = any(${ids})`.execute(transaction);
  const { rows: unlinked } = await sql<ArtifactKey>`
    with unlinked as (delete from run_artifacts where run = any(${ids}) returning *),
      removed as (delete from runs where id = any(${ids}) returning id, workspace_id)
    select distinct workspace_id, sha256 from unlinked join removed on id = run`.execute(transaction);
  const artifacts = await removeUnlinked(transaction, unlinked, scope.mayGo);
  return { runs: ids.length, events: Number(events.numAffectedRows), artifacts };
}

/** A commit locks each artifact that it links. So lock first, and only then, with a fresh view, look for links. */
async function removeUnlinked(transaction: Db, keys: ArtifactKey[], mayGo: Scope["mayGo"]): Promise<number> {
  const isUnlinked = sql`
    (workspace_id, sha256) in (
      select * from unnest(${keys.map((key) => key.workspaceId)}::text[], ${keys.map((key) => key.sha256)}::bytea[]))
    and ${mayGo} and not exists (${LINKS})`;
  const { rows: locked } = await sql<{ ctid: string }>`
    select ctid from artifacts where ${isUnlinked} order by sha256, workspace_id for update`.execute(
    transaction,
  );
  const places = locked.map(({ ctid }) => ctid);
  const deleted =
    await sql`delete from artifacts where ctid = any(${places}) and not exists (${LINKS})`.execute(
      transaction,
    );
  return Number(deleted.numAffectedRows);
}

async function removeUploads(db: Db, { inWorkspace }: Scope): Promise<number> {
  for (let total = 0; ; ) {
    const { rows } = await sql<ArtifactKey>`
      select workspace_id, sha256 from artifacts where ${inWorkspace} and ${GRACE_IS_OVER} and not exists (${LINKS})
      limit ${UPLOADS_AT_ONCE}`.execute(db);
    if (rows.length === 0) return total;
    total += await db
      .transaction()
      .execute((transaction) => removeUnlinked(transaction, rows, GRACE_IS_OVER));
  }
}

/** A folder ticket is kept until the runs that overlapped it end, since they need it to attribute changes. */
async function removeTickets(db: Db): Promise<void> {
  await sql`
    delete from tickets using tombstones
    where (tickets.workspace_id, tickets.run_id) = (tombstones.workspace_id, tombstones.run_id)
      and not (resource = ${FOLDER} and exists (
        select from tickets held
        where held.workspace_id = tickets.workspace_id and held.resource = ${FOLDER}
          and held.released_at is null and held.acquired_at < tickets.released_at))`.execute(db);
}
