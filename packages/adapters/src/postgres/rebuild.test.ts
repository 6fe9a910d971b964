import { expect, it } from "vitest";
import { acquired, headOf, note, requested, script } from "../store/contract/runs.fixture.ts";
import { freshStore } from "./postgres.fixture.ts";

const derive = (events) => ({
  head: headOf(events[0].runId),
  snapshot: { reducerVersion: 2, seq: events.length, state: "rebuilt" },
});

it("derives heads, tickets and snapshots again from the log", async () => {
  const { store, query } = await freshStore();
  const [holder, waiter] = [script(store, "holder"), script(store, "waiter")];
  await holder.add([requested("folder"), acquired("folder")]);
  await waiter.add([requested("folder")]);
  await store.log.saveSnapshot(holder.key, { reducerVersion: 1, seq: 1, state: "stale" });
  const caches = () =>
    Promise.all([store.log.list({ workspaceId: "acme", limit: 9 }), store.log.queue("acme", "folder")]);
  const before = await caches();
  await query(
    `delete from tickets; update runs set head = '{}', status = 'finished', seq = 99, set_aside = '"x"'`,
  );

  expect(await store.rebuild(derive)).toEqual({ runs: 2, failed: [] });
  expect(await caches()).toEqual(before);
  expect((await store.log.resume(holder.key, 1)).snapshot).toBeUndefined();
  expect((await store.log.resume(holder.key, 2)).snapshot?.state).toBe("rebuilt");
  expect(await holder.add()).toBe("committed");
});

it("names a run that can't be folded, and goes on", async () => {
  const { store } = await freshStore();
  for (const runId of ["bad", "good"]) await script(store, runId).add();
  const report = await store.rebuild((events) => {
    if (events[0].runId === "bad") throw new Error("unknown event");
    return derive(events);
  });
  expect(report).toEqual({
    runs: 1,
    failed: [{ workspaceId: "acme", runId: "bad", error: "unknown event" }],
  });
});

it("never sets back a run that moves meanwhile", async () => {
  const { store } = await freshStore();
  const run = script(store, "r");
  await run.add();
  let moving = true;
  const rebuilding = (async () => {
    while (moving) await store.rebuild(derive);
  })();
  const results = [];
  for (let n = 0; n < 60; n++) results.push(await run.add([note()]));
  moving = false;
  await rebuilding;

  expect(new Set(results)).toEqual(new Set(["committed"]));
  expect(await store.log.row(run.key)).toMatchObject({ seq: 61 });
});
