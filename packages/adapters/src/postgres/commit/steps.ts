/*
 * The steps of the append statement, each a part of its `with` clause. They read `input`, `event` and `artifact`,
 * whose columns are in quoted camel case. `accepted` is the runs that were updated or inserted: the later steps
 * join it, so nothing is stored for a run whose append was refused.
 */

const SET_HEAD = `
  set seq = input.seq, updated_at = "updatedAt", head = input.head, status = input.status,
    finished = input.finished, needs_answer = "needsAnswer", needs_resolution = "needsResolution",
    workers = string_to_array("workerIds", ' '), wake_at = "wakeAt", offer_at = "offerAt", sweep_at = "sweepAt",
    offers = 0, failures = 0, set_aside = null, unpublished = true`;

/** The row's `seq` is the fence: of two writers that expect the same one, the second finds no row. */
const lockRun = (skipLocked: boolean) => `
  select id from runs where run_id = "runId" and workspace_id = "workspaceId" and seq = "expectedSeq"
  for no key update ${skipLocked ? "skip locked" : ""}`;

export const updateOneRun = (skipLocked: boolean) => `
  updated as (
    update runs ${SET_HEAD} from input
    where runs.id = (${lockRun(skipLocked)})
    returning runs.id, key
  )`;

/**
 * `any(array(…))` fetches the rows by their ids, and `+ 0` keeps the planner from joining on that column instead.
 * A join that was planned while the table was small would go on reading all of it.
 */
export const updateRuns = (skipLocked: boolean) => `
  locked as (select id, input.* from input, lateral (${lockRun(skipLocked)}) run),
  updated as (
    update runs ${SET_HEAD} from locked input
    where runs.id = any(array(select id from locked)) and runs.id + 0 = input.id
    returning runs.id, key
  )`;

/**
 * The share lock on the agent's version makes retiring wait for this run, or this run see it retired. Looking for
 * the run as well as its tombstone keeps out an id that is being purged at this moment.
 */
export const INSERT_RUNS = `
  inserted as (
    insert into runs (
      workspace_id, run_id, seq, created_at, updated_at, root_run_id, agent_id, agent_version, user_id,
      conversation_id, status, finished, needs_answer, needs_resolution, workers, wake_at, offer_at, sweep_at, head)
    select
      "workspaceId", "runId", seq, "createdAt", "updatedAt", "rootRunId", "agentId", "agentVersion", "userId",
      "conversationId", status, finished, "needsAnswer", "needsResolution", string_to_array("workerIds", ' '),
      "wakeAt", "offerAt", "sweepAt", head
    from input
    where "expectedSeq" = 0
      and (select id from runs where run_id = "runId" and workspace_id = "workspaceId") is null
      and (select run from tombstones where run_id = "runId" and workspace_id = "workspaceId") is null
      and (select retired from agent_versions where id = "agentId" and version = "agentVersion" for share) is not true
    on conflict (run_id, workspace_id) do nothing
    returning id, (select key from input where "runId" = run_id and "workspaceId" = workspace_id)
  )`;

export const ACCEPT_UPDATED = "accepted as not materialized (table updated)";
export const ACCEPT_BOTH = "accepted as not materialized (table updated union all table inserted)";

export const INSERT_EVENTS = `
  new_events as (
    insert into events (run, seq, version, at, type, id, caused_by, data)
    select accepted.id, seq, version, at, type, event.id, "causedBy", data from event join accepted using (key)
  )`;

/** `where false` locks an artifact that exists without rewriting it, so that no purge deletes it before it is linked. */
export const INSERT_ARTIFACTS = `
  new_artifacts as (
    insert into artifacts (sha256, workspace_id, media_type, name, bytes, deflated, content, object)
    select distinct on (sha256, "workspaceId") sha256, "workspaceId", "mediaType", name, bytes, deflated, content, object
    from artifact join accepted using (key) order by sha256, "workspaceId"
    on conflict (sha256, workspace_id) do update set bytes = excluded.bytes where false
  ),
  new_links as (
    insert into run_artifacts (run, sha256) select id, sha256 from artifact join accepted using (key)
    on conflict do nothing
  )`;

/** A run that finishes leaves every queue. `offset 0` makes the planner look up each run's tickets by its index. */
export const RELEASE_TICKETS = `
  released as (
    update tickets set released_at = clock_timestamp()
    from accepted join input using (key), lateral (
      select seq, released_at from tickets where run_id = "runId" and workspace_id = "workspaceId" offset 0
    ) ticket
    where key in (select key from event where type = 'run.finished')
      and ticket.released_at is null and (run_id, workspace_id, tickets.seq) = ("runId", "workspaceId", ticket.seq)
  )`;

/** A delivery commits with its event, so neither a crash nor a loss in NATS can come between the two. */
export const INSERT_DELIVERIES = `
  new_deliveries as (
    insert into deliveries (run, run_id, seq, id, event, created_at, next_attempt_at, webhook_id)
    select accepted.id, "runId", seq, notice.id, notice.event, "createdAt", "createdAt", webhook.id
    from notice join accepted using (key), lateral (
      select id from webhooks where workspace_id = "workspaceId" and notice.event = any(events) offset 0
    ) webhook
    order by seq
  )`;
