import { expect, it } from "vitest";
import { bill, exchange, spend } from "../store/contract/usage.fixture.ts";
import { freshStore } from "./postgres.fixture.ts";
import { usage } from "./schema/007-usage.ts";

it("keeps a leaving user's spend under no name, also that of runs which were purged before", async () => {
  const { store, query } = await freshStore();
  await spend(store, "old", exchange(1, 1), { labels: { plan: "gold", ticket: "of-ann-1" } });
  await store.purge({ olderThanMs: 0 });
  await spend(store, "new", exchange(1, 2), { labels: { ticket: "of-ann-2" } });
  const [day, labels] = ["2030-03-01", { plan: "gold", ticket: "of-bo" }];
  await spend(store, "bo", exchange(1, 4, { day }), { userId: "bo", labels, day });
  await spend(store, "namesake", exchange(1, 8), { workspaceId: "other" });

  for (let times = 0; times < 2; times++) await store.purge({ workspaceId: "acme", userId: "ann" });
  expect(await bill(store, { groupBy: "user" })).toEqual({ "": [2, 3], bo: [1, 4] });
  expect(await bill(store, { groupBy: "label.ticket" })).toEqual({ "": [2, 3], "of-bo": [1, 4] });
  expect(await bill(store, { groupBy: "label.plan" })).toEqual({ gold: [2, 5] });
  expect(await bill(store, { groupBy: "user", workspaceId: "other" })).toEqual({ ann: [1, 8] });
  expect(await query("select * from usage where workspace_id = 'acme' and usage::text like '%ann%'")).toEqual(
    [],
  );
});

it("counts the runs that the database had before the migration", async () => {
  const { store, query } = await freshStore();
  await query("drop table usage, uncounted, leftovers; drop function note_uncounted cascade");
  await spend(store, "before", [...exchange(1, 1), ...exchange(2, 2)]);
  await query(usage);
  await spend(store, "after", exchange(1, 4));
  expect(await bill(store, { groupBy: "model" })).toEqual({ large: [2, 7] });
});

it("counts long runs from before the migration a few at a time, so that no query times out", async () => {
  const { store, query } = await freshStore();
  for (const runId of ["a", "b", "c"]) await spend(store, runId, exchange(1, 1));
  await query("delete from uncounted; insert into uncounted select id, 1, 6000 from runs");

  expect(await store.usage.catchUp()).toBe(false);
  expect(await query("select from uncounted")).toHaveLength(1);
  expect(await store.usage.catchUp()).toBe(true);
  expect(await bill(store, { groupBy: "model" })).toEqual({ large: [3, 3] });
});
