import { medianOf, timed } from "../timing.mjs";

const RUNS = 100_000;
const DAY_MS = 86_400_000;
const START = Date.UTC(2030, 0, 1);

/** Finished runs, a thousand a day. A request has 50 words out of 20,000, of which a few are in nearly all. */
const FILL = `
  with made as (
    select n, 'run-' || n as run_id, ${START} + n::float8 * ${DAY_MS / 1000} as at, 'user-' || n % 5000 as user_id,
      case when n <= 10 then 'retired' else 'agent-' || n % 5 end as agent_id,
      case when n <= 10 then 'cancelled' when n % 20 = 0 then 'failed' else 'completed' end as outcome,
      'Please refund order A' || n || '. ' || (
        select string_agg(left(md5(floor(20000 ^ random())::text), 6), ' ') from generate_series(1, 46 + n * 0)
      ) as request
    from generate_series(1, ${RUNS}) n
  ), inserted as (
    insert into surety.runs (
      workspace_id, run_id, root_run_id, agent_id, agent_version, user_id, status, workers, created_at, updated_at,
      seq, finished, needs_answer, needs_resolution, unpublished, head)
    select 'default', run_id, run_id, agent_id, '1', user_id, 'finished', '{}', at, at, 1, true, false, false, false,
      json_build_object(
        'agent', json_build_object('id', agent_id, 'version', '1'), 'userId', user_id, 'rootRunId', run_id,
        'labels', json_build_object('plan', case when n % 3 = 0 then 'gold' else 'basic' end, 'ticket', 'T' || n),
        'title', left(request, 120), 'status', 'finished', 'outcome', outcome, 'busy', false,
        'workers', '[]'::json, 'asks', 0, 'unknownTools', '[]'::json)
    from made order by n returning id, run_id
  )
  insert into surety.events (run, seq, version, at, type, id, data)
  select id, 1, 1, at, 'run.accepted', run_id,
    json_build_object('request', json_build_array(json_build_object('type', 'text', 'text', request)))
  from inserted join made using (run_id)`;

/** Each with the number of runs on its first page. The rare ones are the oldest, which a scan meets last. */
const SEARCHES = [
  [{ q: "refund" }, 100],
  [{ q: "a" }, 100],
  [{ q: "A99999" }, 1],
  [{ q: "please refund order A99999" }, 1],
  [{ q: "nowhere" }, 0],
  [{ q: "retired" }, 10],
  [{ outcome: "failed" }, 100],
  [{ outcome: "cancelled" }, 10],
  [{ label: { plan: "gold" } }, 100],
  [{ label: { ticket: "T7" } }, 1],
  [{ agentId: "retired" }, 10],
  [{ from: "2030-01-02", to: "2030-01-02" }, 100],
  [{ q: "refund", agentId: "retired" }, 10],
  [{ q: "refund", outcome: "cancelled" }, 10],
  [{ q: "refund", outcome: "failed", agentId: "agent-1" }, 0],
  [{ q: "refund", outcome: "failed", label: { plan: "gold" }, to: "2030-01-03" }, 49],
];

/** Through the HTTP API. The runs are written with SQL, and the statistics are those that autovacuum would gather. */
export async function search(stack, report) {
  report("ms to store and index a run", (await timed(() => stack.ask(FILL))) / RUNS);
  await stack.ask("analyze");
  for (const [query, count] of SEARCHES) {
    const once = async () => {
      const { runs } = await stack.client.list(query);
      if (runs.length !== count)
        throw new Error(`${JSON.stringify(query)} found ${runs.length}, not ${Number(count)}.`);
    };
    report(`ms for ${JSON.stringify(query)}`, await medianOf(5, () => timed(once)));
  }
}
