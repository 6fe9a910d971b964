import { expect, it } from "vitest";
import { script } from "../store/contract/runs.fixture.ts";
import { bill, exchange, spend } from "../store/contract/usage.fixture.ts";
import { freshStore } from "./postgres.fixture.ts";

const BURST = 2_000;

const FINISHED_RUNS = `
  with made as (
    insert into runs (
      workspace_id, run_id, root_run_id, agent_id, agent_version, user_id, status, workers, head,
      created_at, updated_at, seq, finished, needs_answer, needs_resolution, unpublished)
    select 'acme', n, n, 'helper', '1', 'ann', 'finished', '{}', '{}', 0, 0, 1, true, false, false, false
    from generate_series(1, ${BURST}) n returning id
  )
  insert into feed (run, published) select id, 1 from made`;

const OTHER_SESSIONS =
  "select from pg_stat_activity where datname = current_database() and application_name = 'surety'";
const ROWS_READ = `
  select (seq_tup_read + idx_tup_fetch)::int as rows from pg_stat_user_tables where relid = $1::regclass`;

/** A session reports what it has read when it ends, so this closes the store. */
async function rowsRead(table, store, query) {
  await store.close();
  await expect.poll(() => query(OTHER_SESSIONS), { timeout: 20_000 }).toEqual([]);
  return (await query(ROWS_READ, [table]))[0].rows;
}

async function createAndAppend(store, runIds) {
  const runs = runIds.map((runId) => script(store, runId));
  const addToAll = () => Promise.all(runs.map((run) => run.add()));
  await addToAll();
  expect(await addToAll()).toEqual(runs.map(() => "committed"));
}

it.each([
  ["a commit", (store, name) => createAndAppend(store, [name])],
  ["a group of commits", (store, name) => createAndAppend(store, [`${name}-1`, `${name}-2`])],
  ["the feed", (store) => store.feed.unpublished(100)],
  ["the sweep", (store) => store.log.claimOverdue(0, 100)],
])("reads no unrelated run for %s, on statistics from before a burst", async (_, act) => {
  const { store, query } = await freshStore();
  await query("alter table runs set (autovacuum_enabled = off); analyze runs, feed");
  await script(store, "first").add();
  await act(store, "early");
  // Checking the foreign keys would count as reading.
  await query(`set session_replication_role = replica; ${FINISHED_RUNS}`);
  await act(store, "late");

  expect(await rowsRead("runs", store, query)).toBeLessThan(BURST / 10);
});

it.each([
  ["no statistics", "select"],
  ["statistics", "analyze events"],
])("counts a long run that changes its model with a few reads a request, on %s", async (_, prepare) => {
  const { store, query } = await freshStore();
  await query("alter table events set (autovacuum_enabled = off)");
  const requests = Array.from({ length: 600 }, (_, n) =>
    exchange(n, 1, { model: n < 300 ? "large" : "small" }),
  );
  await spend(store, "long", requests.flat());
  await query(prepare);

  expect(await bill(store, { groupBy: "model" })).toEqual({ large: [1, 300], small: [1, 300] });
  expect(await rowsRead("events", store, query)).toBeLessThan(10 * requests.length);
});
