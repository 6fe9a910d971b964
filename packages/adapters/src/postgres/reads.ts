import type { RunKey, StoredEvent } from "#contracts";
import { sql } from "#kysely";
import type { Log, LogEnd, RunRow } from "#runtime";
import type { Head } from "#state";
import type { Database } from "./database.ts";
import { searchConditions } from "./search.ts";

const MAX_SEQ = 2 ** 31 - 1;

/** Sequence numbers have no gaps, so a range can replace `limit`. */
const EVENTS = `
  select id, seq, version, at, caused_by as "causedBy", type, data from events
  where run = (select id from runs where workspace_id = $1 and run_id = $2) and seq > $3 and seq <= $4
  order by seq`;

const ROW = `
  select workspace_id as "workspaceId", run_id as "runId", seq, created_at as "createdAt",
    updated_at as "updatedAt", head, set_aside as "setAside"
  from runs where workspace_id = $1 and run_id = $2`;

const ENDS = `
  select seq, finished from unnest($1::text[], $2::text[]) with ordinality as asked(workspace, run, place)
  left join lateral (select seq, finished from runs where workspace_id = workspace and run_id = run offset 0) found
  on true order by place`;

const SLEEPS = sql<boolean>`(not finished and head -> 'sleep' is not null)`;

type Stored = Omit<RunRow, keyof Head | "setAside"> & { head: Head; setAside: string | null };

function rowOf({ head, setAside, ...columns }: Stored): RunRow {
  return { ...columns, ...head, ...(setAside !== null && { setAside }) };
}

export function postgresReads({
  db,
  direct,
}: Database): Pick<Log, "read" | "resume" | "saveSnapshot" | "endsOf" | "row" | "list"> {
  const rows = db
    .selectFrom("runs")
    .select(["workspaceId", "runId", "seq", "createdAt", "updatedAt", "head", "setAside"]);
  const idOf = ({ workspaceId, runId }: RunKey) =>
    db
      .selectFrom("runs")
      .select("id")
      .where((is) => is.and({ workspaceId, runId }));

  const read: Log["read"] = async ({ workspaceId, runId }, { after = 0, limit = Infinity } = {}) => {
    const values = [workspaceId, runId, Math.min(after, MAX_SEQ), Math.min(after + limit, MAX_SEQ)];
    const events = await direct<Omit<StoredEvent, keyof RunKey>>({ name: "events", text: EVENTS, values });
    return events.map(({ id, seq, version, at, causedBy, type, data }) => {
      return { id, workspaceId, runId, seq, version, at, causedBy, type, data };
    });
  };

  return {
    read,

    async resume(run, reducerVersion) {
      const snapshot = await db
        .selectFrom("snapshots")
        .select(["reducerVersion", "seq", "state"])
        .where("run", "=", idOf(run))
        .where("reducerVersion", "=", reducerVersion)
        .executeTakeFirst();
      const events = await read(run, { after: snapshot?.seq });
      return snapshot ? { snapshot, events } : { events };
    },

    async saveSnapshot({ workspaceId, runId }, { reducerVersion, seq, state }) {
      await sql`
        insert into snapshots (run, reducer_version, seq, state)
        select id, ${reducerVersion}, ${seq}, ${JSON.stringify(state)} from runs
        where workspace_id = ${workspaceId} and run_id = ${runId} and seq >= ${seq} for key share
        on conflict (run, reducer_version) do update set seq = excluded.seq, state = excluded.state
        where snapshots.seq < excluded.seq`.execute(db);
    },

    async endsOf(runs) {
      const values = [runs.map(({ workspaceId }) => workspaceId), runs.map(({ runId }) => runId)];
      const ends = await direct<LogEnd>({ name: "ends", text: ENDS, values });
      return ends.map((end) => (end.seq === null ? undefined : end));
    },

    async row({ workspaceId, runId }) {
      const [found] = await direct<Stored>({ name: "row", text: ROW, values: [workspaceId, runId] });
      return found && rowOf(found);
    },

    async list({ oldestFirst, limit, ...filter }) {
      const { workspaceId, status, agentId, userId, conversationId, rootRunId, needs, after } = filter;
      let query = rows.where((is) =>
        is.and({ workspaceId, status, agentId, userId, conversationId, rootRunId }),
      );
      // The condition of the index `runs_by_workspace`.
      query = query.where(sql<boolean>`id > 0`);
      // `status` has no index, as it can change with every step.
      if (status) query = query.where("finished", "=", status === "finished");
      if (needs) query = query.where(needs === "answer" ? "needsAnswer" : "needsResolution", "=", true);
      if (filter.sleeping !== undefined)
        query = query.where(filter.sleeping ? SLEEPS : sql<boolean>`not ${SLEEPS}`);
      if (filter.fromMs !== undefined) query = query.where("createdAt", ">=", filter.fromMs);
      if (filter.toMs !== undefined) query = query.where("createdAt", "<", filter.toMs);
      for (const condition of searchConditions(filter)) query = query.where(condition);
      const [onward, order] = oldestFirst ? ([">", "asc"] as const) : (["<", "desc"] as const);
      if (after !== undefined) query = query.where("id", onward, idOf({ workspaceId, runId: after }));
      return (await query.orderBy("id", order).limit(limit).execute()).map(rowOf);
    },
  };
}
