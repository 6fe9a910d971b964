import { sql } from "#kysely";
import type { FeedSource, UnparsedEvent } from "#runtime";
import type { Database, Db } from "./database.ts";
import { AT_WORK } from "./head-columns.ts";

const MAX_BYTES = 4 * 1024 * 1024;
/** How many runs one statement looks at. */
const RUNS_AT_ONCE = 1_000;

/** The runs take turns, until the bytes are used up. */
const SHARED_OUT = `
  select id, workspace_id as "workspaceId", run_id as "runId", seq, version, at, caused_by as "causedBy", type,
    data::text as json
  from (
    select event.*, workspace_id, run_id, seq - published as turn, place, sum(octet_length(data::text))
      over (order by seq - published, place rows between unbounded preceding and 1 preceding) as bytes_before
    from rows from (json_to_recordset($1) as (run bigint, published int, share int))
      with ordinality as due(run, published, share, place),
      lateral (select workspace_id, run_id from runs where id = due.run offset 0) owner,
      lateral (select * from events where run = due.run and seq > published order by seq limit share) event
  ) turns
  where coalesce(bytes_before, 0) < ${MAX_BYTES} order by turn, place`;

type Backlog = { run: string; published: number; behind: number };

/**
 * Progress has a table of its own, so the relay never waits for a commit, nor a commit for the relay. A commit only
 * raises `runs.unpublished`, which stays up while the run is at work and so costs a step no index entry.
 */
export function postgresFeed({
  db,
  direct,
}: Database): Pick<FeedSource, "unpublished" | "markPublished" | "rewind"> {
  return {
    async unpublished(limit) {
      await applyRewinds(db);
      const shares = shareOut(await backlogs(db, limit), limit);
      if (shares.length === 0) return [];
      return direct<UnparsedEvent>({ text: SHARED_OUT, values: [JSON.stringify(shares)] });
    },

    async markPublished(marks) {
      if (marks.length === 0) return;
      await sql`
        with mark as (
          select run.id, max(least(given.seq, run.seq)) as seq
          from json_to_recordset(${JSON.stringify(marks)}) as given("workspaceId" text, "runId" text, seq int),
            lateral (select id, seq from runs where workspace_id = "workspaceId" and run_id = "runId" offset 0) run
          group by run.id
        ), marked as (
          insert into feed (run, published) select id, seq from mark order by id
          on conflict (run) do update set published = greatest(feed.published, excluded.published), marked_at = now()
        )
        update runs set unpublished = false where id = any(array(
          select resting.id from mark, lateral (
            select id from runs where id = mark.id and seq = mark.seq and sweep_at is distinct from ${AT_WORK}
            for no key update skip locked
          ) resting))`.execute(db);
    },

    async rewind({ workspaceId, runId, since = -Infinity }) {
      let count = 0;
      for (let after = "0"; ; ) {
        const page = await db
          .selectFrom("runs")
          .select("id")
          .where((is) => is.and({ workspaceId, runId }))
          .where("id", ">", after)
          .where("updatedAt", ">=", since)
          .orderBy("id")
          .limit(RUNS_AT_ONCE)
          .execute();
        const last = page.at(-1);
        if (!last) return count;
        await sql`
          insert into feed (run, published, rewind_to)
          select id, 0, (select seq - 1 from events where run = runs.id and at >= ${since} order by seq limit 1)
          from runs where id = any(${page.map(({ id }) => id)}) order by id
          on conflict (run) do update set rewind_to = least(feed.rewind_to, excluded.rewind_to)`.execute(db);
        count += page.length;
        after = last.id;
      }
    },
  };
}

/** A rewind is applied at the relay's next read, so that a batch in flight can't overwrite it with its progress. */
async function applyRewinds(db: Db): Promise<void> {
  await sql`
    with rewound as (
      update feed set published = least(published, rewind_to), rewind_to = null where run = any(array(
        select run from feed, lateral (select from runs where id = run for no key update skip locked) locked
        where rewind_to is not null limit ${RUNS_AT_ONCE} for no key update of feed skip locked))
      returning run
    )
    update runs set unpublished = true where id = any(array(table rewound))`.execute(db);
}

/**
 * The runs that have waited longest come first. Looking only at the oldest and the newest runs
 * keeps a read cheap after a rewind of millions, and new runs moving meanwhile.
 */
async function backlogs(db: Db, limit: number): Promise<Backlog[]> {
  const behind = (direction: "asc" | "desc") => sql`(
    select id as run, coalesce(published, 0) as published, seq - coalesce(published, 0) as behind,
      coalesce(marked_at, to_timestamp(created_at / 1000)) as served_at
    from runs left join lateral (select * from feed where run = id offset 0) progress on true
    where unpublished and seq > coalesce(published, 0) order by id ${sql.raw(direction)} limit ${RUNS_AT_ONCE})`;
  const { rows } = await sql<Backlog>`
    select run, published, behind from (${behind("asc")} union ${behind("desc")}) ends
    order by served_at, run limit ${limit}`.execute(db);
  return rows;
}

/** Equal shares of `limit`. What a short backlog leaves goes to the longer ones. */
function shareOut(backlogs: Backlog[], limit: number): (Backlog & { share: number })[] {
  const shares = backlogs.map((backlog) => ({ ...backlog, share: 0 }));
  let left = limit;
  for (const [served, next] of shares.toSorted((a, b) => a.behind - b.behind).entries()) {
    next.share = Math.min(next.behind, Math.floor(left / (shares.length - served)));
    left -= next.share;
  }
  return shares;
}
