import type { Entry } from "./entry.ts";
import { type Form, Relation } from "./relation.ts";

/** Each count of rows is a statement of its own to prepare, so only the usual ones are worth it. */
const FEW_ROWS = 3;

const MOVES = {
  key: "text",
  workspaceId: "text",
  runId: "text",
  after: "int",
  seq: "int",
  updatedAt: "float8",
  head: "json",
  status: "text",
  finished: "bool",
  needsAnswer: "bool",
  needsResolution: "bool",
  workerIds: "text",
  wakeAt: "float8",
  offerAt: "float8",
  sweepAt: "float8",
} as const;
const ORIGIN = {
  createdAt: "float8",
  rootRunId: "text",
  agentId: "text",
  agentVersion: "text",
  userId: "text",
  conversationId: "text",
} as const;

const MOVED_RUNS = new Relation<Pick<Entry["run"], keyof typeof MOVES>>("input", MOVES);
const WHOLE_RUNS = new Relation<Omit<Entry["run"], "workers">>("input", { ...MOVES, ...ORIGIN });
const NEW_EVENTS = new Relation<Entry["events"][number]>("event", {
  key: "text",
  seq: "int",
  version: "int",
  at: "float8",
  type: "text",
  id: "text",
  causedBy: "text",
  data: "json",
});
const NEW_ARTIFACTS = new Relation<Entry["artifacts"][number]>("artifact", {
  key: "text",
  workspaceId: "text",
  sha256: "bytea",
  mediaType: "text",
  name: "text",
  bytes: "int",
  deflated: "bool",
  content: "bytea",
});

/**
 * The row's `seq` is the fence: of two writers that expect the same one, the second finds no row. The rows are
 * reached by their ids alone (`+ 0` keeps the join from the index), because a join that was planned while the
 * table was small reads all of it.
 */
function advanced({ mode, runs }: Shape): string {
  const lock = `(
    select id from runs where run_id = "runId" and workspace_id = "workspaceId" and seq = after
    for no key update ${mode === "group" ? "skip locked" : ""})`;
  const update = `
    update runs set
      seq = input.seq, updated_at = "updatedAt", head = input.head, status = input.status,
      finished = input.finished, needs_answer = "needsAnswer", needs_resolution = "needsResolution",
      workers = string_to_array("workerIds", ' '), wake_at = "wakeAt", offer_at = "offerAt", sweep_at = "sweepAt",
      offers = 0, failures = 0, set_aside = null, unpublished = true`;
  if (runs === 1) return `advanced as (${update} from input where runs.id = ${lock} returning runs.id, key)`;
  return `
    locked as (select id, input.* from input, lateral ${lock} own),
    advanced as (
      ${update} from locked input where runs.id = any(array(select id from locked)) and runs.id + 0 = input.id
      returning runs.id, key
    )`;
}

/**
 * The share lock on the agent's version makes retiring wait for this run, or this run see it retired. Looking for
 * the run as well as its tombstone keeps out an id that is being purged at this moment.
 */
const CREATED = `
  created as (
    insert into runs (
      workspace_id, run_id, seq, created_at, updated_at, root_run_id, agent_id, agent_version, user_id,
      conversation_id, status, finished, needs_answer, needs_resolution, workers, wake_at, offer_at, sweep_at, head)
    select
      "workspaceId", "runId", seq, "createdAt", "updatedAt", "rootRunId", "agentId", "agentVersion", "userId",
      "conversationId", status, finished, "needsAnswer", "needsResolution", string_to_array("workerIds", ' '),
      "wakeAt", "offerAt", "sweepAt", head
    from input
    where after = 0
      and (select id from runs where run_id = "runId" and workspace_id = "workspaceId") is null
      and (select run from tombstones where run_id = "runId" and workspace_id = "workspaceId") is null
      and (select retired from agent_versions where id = "agentId" and version = "agentVersion" for share) is not true
    on conflict (run_id, workspace_id) do nothing
    returning id, (select key from input where "runId" = run_id and "workspaceId" = workspace_id)
  )`;

const APPENDED = `
  appended as (
    insert into events (run, seq, version, at, type, id, caused_by, data)
    select won.id, seq, version, at, type, event.id, "causedBy", data from event join won using (key)
  )`;

/** `where false` locks an artifact that exists without rewriting it, so that no purge takes it from under the link. */
const KEPT = `
  kept as (
    insert into artifacts (sha256, workspace_id, media_type, name, bytes, deflated, content)
    select distinct on (sha256, "workspaceId") sha256, "workspaceId", "mediaType", name, bytes, deflated, content
    from artifact join won using (key) order by sha256, "workspaceId"
    on conflict (sha256, workspace_id) do update set bytes = excluded.bytes where false
  ), linked as (
    insert into run_artifacts (run, sha256) select id, sha256 from artifact join won using (key)
    on conflict do nothing
  )`;

const RELEASED = `
  released as (
    update tickets set released_at = clock_timestamp()
    from won join input using (key), lateral (
      select seq, released_at from tickets where run_id = "runId" and workspace_id = "workspaceId" offset 0
    ) own
    where key in (select key from event where type = 'run.finished')
      and own.released_at is null and (run_id, workspace_id, tickets.seq) = ("runId", "workspaceId", own.seq)
  )`;

type Shape = {
  mode: "group" | "alone";
  runs: Form;
  events: Form;
  artifacts: Form;
  creates: boolean;
  releases: boolean;
};

const runsOf = ({ creates }: Shape) => (creates ? WHOLE_RUNS : MOVED_RUNS);

function textOf(shape: Shape): string {
  let count = 0;
  const next = () => `$${++count}`;
  const parts = [
    runsOf(shape).define(shape.runs, next),
    NEW_EVENTS.define(shape.events, next),
    advanced(shape),
    shape.creates && CREATED,
    `won as not materialized (table advanced ${shape.creates ? "union all table created" : ""})`,
    APPENDED,
    shape.artifacts && `${NEW_ARTIFACTS.define(shape.artifacts, next)}, ${KEPT}`,
    shape.releases && RELEASED,
  ];
  return `with ${parts.filter(Boolean).join(",")} select key from won`;
}

const texts = new Map<string, string>();

/**
 * One statement that appends to any number of different runs, and returns the `key` of each entry that it stored.
 * A group skips a run that another writer has locked, where a lone commit waits for it. Either takes its locks in
 * one order (existing runs, new runs, artifacts; each sorted), so two of them can't deadlock.
 */
export function appendStatement(entries: Entry[], mode: Shape["mode"]) {
  const runs = entries.map(({ run }) => run).sort((a, b) => (a.key < b.key ? -1 : 1));
  const events = entries.flatMap((entry) => entry.events);
  const artifacts = entries.flatMap((entry) => entry.artifacts);
  const formOf = ({ length }: unknown[]): Form =>
    length === 0 || (runs.length === 1 && length <= FEW_ROWS) ? length : "arrays";
  const shape: Shape = {
    mode,
    runs: formOf(runs),
    events: formOf(events),
    artifacts: formOf(artifacts),
    creates: runs.some(({ after }) => after === 0),
    releases: mode === "group" && events.some(({ type }) => type === "run.finished"),
  };
  const name = `append ${Object.values(shape).join()}`;
  const text = texts.get(name) ?? textOf(shape);
  texts.set(name, text);
  const values = runsOf(shape)
    .values(shape.runs, runs)
    .concat(NEW_EVENTS.values(shape.events, events), NEW_ARTIFACTS.values(shape.artifacts, artifacts));
  return { name, text, values };
}
