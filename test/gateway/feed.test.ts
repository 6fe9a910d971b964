import { rmSync } from "node:fs";
import { expect, it, onTestFinished, vi } from "vitest";
import { sessionOn } from "../../packages/adapters/src/postgres/postgres.fixture.ts";
import { UnavailableError } from "../../packages/runtime/src/index.ts";
import { startNats } from "../../packages/stack/src/index.ts";
import { finished, steered } from "./events.fixture.ts";
import { range } from "./gateway.fixture.ts";
import { eventually, installation, outsiderOn } from "./nats.fixture.ts";

/** What a subscriber has of a run once it drops repeats. */
const seqsIn = (feed, runId) => [
  ...new Set(feed.filter(({ subject }) => subject === runId).map(({ sequence }) => Number(sequence))),
];

it("carries each event as a CloudEvent, and one that is too large by reference", async () => {
  const { outsider, client, append, send, store } = await installation();
  const feed = await outsider.read("SURETY_EVENTS");
  await client.submit({ runId: "r1", request: "NUL \0, half a pair \ud83d, 漢字" });
  await append("r1", [steered("x".repeat(2_000_000)), finished()]);
  const events = await client.events("r1");

  await eventually(() => feed.length).toBe(events.length);
  expect(feed[0]).toEqual({
    natsSubject: "surety.v1.events.default.r1.run.accepted",
    specversion: "1.0",
    id: events[0].id,
    source: "/workspaces/default/runs/r1",
    type: "surety.run.accepted",
    subject: "r1",
    time: new Date(events[0].at).toISOString(),
    datacontenttype: "application/json",
    sequence: "0000000001",
    data: events[0],
  });
  expect((await send(`GET ${feed.at(-2).dataref}`)).body).toEqual(events.at(-2));
  await eventually(async () => (await store.census()).unpublishedEvents).toBe(0);
});

it("loses nothing when the leader fails after publishing, or stops, and keeps each run's order", async () => {
  const first = await installation();
  const second = await first.another();
  const feed = await first.outsider.read("SURETY_EVENTS");
  vi.spyOn(first.store.feed, "markPublished").mockRejectedValueOnce(new UnavailableError("killed"));
  const runIds = range(1, 10).map((n) => `r${n}`);
  const everyRun = (job) => Promise.all(runIds.map(job));

  await everyRun((runId) => second.client.submit({ runId, request: "Hi" }));
  await everyRun((runId) =>
    second.append(
      runId,
      range(1, 150).map(() => steered()),
    ),
  );
  await eventually(() => feed.length).toBeGreaterThan(0);
  await first.stop();
  const [{ seq }] = await everyRun((runId) => second.append(runId, [finished()]));

  await eventually(() => runIds.map((runId) => seqsIn(feed, runId))).toEqual(runIds.map(() => range(1, seq)));
  expect(feed.length).toBeGreaterThan(seq * runIds.length);
});

it("skips no event whose commit began earlier and ended later than another's", async () => {
  const { outsider, client, another, databaseUrl, query } = await installation();
  const other = await another();
  const feed = await outsider.read("SURETY_EVENTS");
  const gate = await sessionOn(databaseUrl);
  await gate("begin; select pg_advisory_xact_lock(7)");
  await query(`
    create function hold() returns trigger language plpgsql as 'begin perform pg_advisory_xact_lock(7); return null; end';
    create trigger hold after insert on runs for each row when (new.run_id = 'slow') execute function hold()`);

  const slow = client.submit({ runId: "slow", request: "Hi" });
  await eventually(() => query("select from pg_locks where objid = 7 and not granted")).toHaveLength(1);
  await other.client.submit({ runId: "quick", request: "Hi" });
  await eventually(() => seqsIn(feed, "quick")).toContain(1);
  await gate("commit");
  await slow;

  await eventually(() => seqsIn(feed, "slow")).toContain(1);
  expect(await query("select run_id from runs order by id")).toEqual([
    { run_id: "slow" },
    { run_id: "quick" },
  ]);
});

it("catches up after NATS was down, and is published again from Postgres after NATS lost its store", async () => {
  const { outsider, client, append, store, server } = await installation();
  await client.submit({ runId: "old", request: "Hi" });
  const old = await append("old", [finished()]);
  await eventually(async () => (await store.census()).unpublishedEvents).toBe(0);
  await outsider.connection.close();
  await server.stop();
  rmSync(server.storeDir, { recursive: true });
  await client.submit({ runId: "new", request: "Hi" });

  const restarted = await startNats({ dataDir: server.dataDir });
  onTestFinished(() => restarted.stop());
  await eventually(async () => (await store.census()).unpublishedEvents).toBe(0);
  const feed = await (await outsiderOn(server.url)).read("SURETY_EVENTS");
  await eventually(() => seqsIn(feed, "new")).toContain(1);
  expect(seqsIn(feed, "old")).toEqual([]);

  expect(await store.feed.rewind({ since: Date.now() + 1000 })).toBe(0);
  expect(await store.feed.rewind({ workspaceId: "default", runId: "old" })).toBe(1);
  await eventually(() => seqsIn(feed, "old")).toEqual(range(1, old.seq));
});
