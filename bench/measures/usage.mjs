import { medianOf, timed } from "../timing.mjs";

const DAYS = 100;
const USERS = 5_000;
const DAY_MS = 86_400_000;
const START = Date.UTC(2030, 0, 1);
const COUNTED_RUNS = 20_000;

/** Run `n` of `runs`. Every user is there every day, which makes the most rows. */
const made = (runs) => `
  select n, ${START} + floor(n::float8 * ${DAYS} / ${runs}) * ${DAY_MS} as at, 'agent-' || n % 5 as agent_id,
    'model-' || n % 3 as model, 'user-' || n % ${USERS} as user_id, 'plan-' || n % 4 as plan
  from generate_series(0, ${runs - 1}) n`;

/** The sums that counting these runs would leave. A report reads nothing else, so the runs are not stored. */
const fillSums = (runs) => `
  insert into surety.usage
  select count(*), 1000 * count(*), 100 * count(*), 0.01 * count(*), start, span, false, dimension, 'default', key,
    case when dimension = 'user' then key end
  from (select *, date '1970-01-01' + (at / ${DAY_MS})::integer as day from (${made(runs)}) made) dated,
    unnest(array['month', 'week', 'day']) span, cast(date_trunc(span, day::timestamp) as date) start,
    lateral (values ('agent', agent_id), ('model', model), ('user', user_id), ('label.plan', plan)) under(dimension, key)
  group by start, span, dimension, key order by start`;

/** Finished runs of one request each, in another workspace. The trigger notes them, and the gateway counts them. */
const FILL_RUNS = `
  with made as (select 'run-' || n as run_id, * from (${made(COUNTED_RUNS)}) made), inserted as (
    insert into surety.runs (
      workspace_id, run_id, root_run_id, agent_id, agent_version, user_id, status, workers, created_at, updated_at,
      seq, finished, needs_answer, needs_resolution, unpublished, head)
    select 'other', run_id, run_id, agent_id, '1', user_id, 'finished', '{}', at, at, 3, true, false, false, false, '{}'
    from made returning id, run_id
  )
  insert into surety.events (run, seq, version, at, type, id, data)
  select id, seq, 1, at, type, run_id || seq, data from inserted join made using (run_id), lateral (values
    (1, 'run.accepted', json_build_object('labels', json_build_object('plan', plan))),
    (2, 'model.requested', json_build_object('request', 1, 'model', model)),
    (3, 'model.responded', '{"request":1,"usage":{"inputTokens":1000,"outputTokens":100,"costUsd":0.01}}')
  ) event(seq, type, data)`;

/** Each with the days that it covers. The last two cut months and weeks short, and so read the most rows. */
const REPORTS = [
  ...["day", "agent", "model", "user", "label.plan"].map((groupBy) => [{ groupBy }, DAYS]),
  [{ groupBy: "user", from: "2030-02-01", to: "2030-02-28" }, 28],
  [{ groupBy: "user", from: "2030-01-16", to: "2030-02-14" }, 30],
  [{ groupBy: "user", from: "2030-01-02", to: "2030-03-30" }, 88],
];

/** Through the HTTP API, over a million runs in a hundred days. */
export async function usage(stack, report, sized) {
  const runs = sized(10_000) * DAYS;
  await stack.ask(fillSums(runs));
  await stack.ask("vacuum analyze surety.usage");

  for (const [query, days] of REPORTS) {
    const once = async () => {
      const found = (await stack.client.usage(query)).reduce((sum, row) => sum + row.runs, 0);
      if (found !== (runs / DAYS) * Number(days))
        throw new Error(`${JSON.stringify(query)} found ${found} runs.`);
    };
    report(`ms for ${JSON.stringify(query)}`, await medianOf(5, () => timed(once)));
  }

  await stack.ask(FILL_RUNS);
  const counted =
    "select sum(runs) from surety.usage where workspace_id = 'other' and dimension = 'model' and span = 'month'";
  report(
    "runs counted a second",
    (COUNTED_RUNS * 1000) / (await timed(() => stack.until(counted, COUNTED_RUNS))),
  );
}
