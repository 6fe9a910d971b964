import { describe, expect, it } from "vitest";
import { artifactOf, finished, memoryOf, note, runIds, script } from "../store/contract/runs.fixture.ts";
import { finish, scheduleOf, webhookOf } from "../store/contract/triggers.fixture.ts";
import { freshStore } from "./postgres.fixture.ts";

const DAY_MS = 24 * 3_600_000;
const NOTHING = { runs: 0, events: 0, artifacts: 0, memories: 0 };
const justFinished = { ...finished, at: Date.now() };

it("refuses every change to an event, whoever asks", async () => {
  const { store, query } = await freshStore();
  const run = script(store, "r");
  await run.add([note(), finished]);

  for (const statement of ["update events set type = 'x'", "delete from events", "truncate events"])
    await expect(query(statement)).rejects.toThrow("Events are immutable");
  expect(await store.log.read(run.key)).toEqual(run.written);
});

describe("a purge", () => {
  /** Each run has an artifact of its own and a memory, and all share one more artifact. */
  async function populated() {
    const opened = await freshStore();
    const { store } = opened;
    async function add(runId, last, { workspaceId = "acme", userId = "ann" } = {}) {
      const artifacts = [artifactOf(runId), artifactOf("shared")];
      const memories = [memoryOf(runId, runId, { workspaceId, userId, at: last.at ?? 0 })];
      await script(store, runId, { workspaceId, userId }).add([note(), last], {}, { artifacts, memories });
    }
    await add("old", finished);
    await add("recent", justFinished);
    await add("bobs", justFinished, { userId: "bob" });
    await add("elsewhere", justFinished, { workspaceId: "other" });
    const left = async () =>
      (await opened.query("select run_id from runs order by id")).map((row) => row.run_id);
    const has = async (text) =>
      (await store.artifacts.size("acme", artifactOf(text).ref.sha256)) !== undefined;
    return { ...opened, left, has };
  }

  it("of a user ends their conversation tokens, and one by age ends none that is valid", async () => {
    const { store } = await freshStore();
    const token = { workspaceId: "acme", name: "", scopes: [], createdAt: 0, expiresAt: Date.now() + DAY_MS };
    for (const id of ["ann", "bob"])
      await store.tenants.createKey({ ...token, id, userId: id, conversation: { id: "c" } }, id);
    await store.purge({ olderThanMs: 0 });
    await store.purge({ userId: "ann" });
    expect([await store.tenants.findKey("ann"), (await store.tenants.findKey("bob")).id]).toEqual([
      undefined,
      "bob",
    ]);
  });

  it.each([
    [{ olderThanMs: DAY_MS }, ["recent", "bobs", "elsewhere"], 1],
    [{ workspaceId: "acme", userId: "ann" }, ["bobs", "elsewhere"], 2],
    [{ userId: "ann" }, ["bobs"], 4],
    [{ workspaceId: "acme" }, ["elsewhere"], 4],
  ])("by %j removes what its dry run counted", async (filter, kept, artifacts) => {
    const { store, left, has, query } = await populated();
    const runs = 4 - kept.length;
    const counts = { runs, events: 2 * runs, artifacts, memories: runs };

    expect(await store.purge({ ...filter, dryRun: true })).toEqual(counts);
    expect(await left()).toHaveLength(4);
    expect(await store.purge(filter)).toEqual(counts);
    expect(await left()).toEqual(kept);
    expect((await query("select id from memories order by position")).map(({ id }) => id)).toEqual(kept);
    expect([await has("old"), await has("shared")]).toEqual([false, kept.includes("bobs")]);
    expect(await store.purge(filter)).toEqual(NOTHING);
  });

  it("keeps a purged id from running again", async () => {
    const { store } = await populated();
    await store.purge({ olderThanMs: DAY_MS });
    expect(await script(store, "old").add()).toBe("purged");
    expect(await script(store, "old", { workspaceId: "other" }).add()).toBe("committed");
  });

  it("takes a tree whole, once all of it has ended", async () => {
    const { store } = await freshStore();
    const child = script(store, "child", { rootRunId: "root", parentRunId: "root" });
    await script(store, "root").add([finished]);
    await child.add();
    expect(await store.purge({ workspaceId: "acme" })).toEqual({ ...NOTHING, unfinished: 1 });
    await child.add([finished]);
    expect(await store.purge({ workspaceId: "acme" })).toMatchObject({ runs: 2 });
  });

  it("goes on past its first batch", async () => {
    const { store } = await freshStore();
    await Promise.all(Array.from({ length: 250 }, (_, n) => script(store, `r${n}`).add([finished])));
    await script(store, "live").add();
    expect(await store.purge({ olderThanMs: 0 })).toMatchObject({ runs: 250 });
    expect(runIds(await store.log.list({ workspaceId: "acme", limit: 9 }))).toEqual(["live"]);
  });

  it("gives an upload a day to be attached, and then keeps it as long as its run", async () => {
    const { store, query } = await freshStore();
    const [attached, forgotten, fresh] = ["attached", "forgotten", "fresh"].map(artifactOf);
    for (const upload of [attached, forgotten]) await store.artifacts.put("acme", upload);
    await query("update artifacts set uploaded_at = now() - interval '25 hours'");
    await store.artifacts.put("acme", fresh);
    const run = script(store, "r");
    await run.add([{ type: "run.accepted", data: { attachments: [attached.ref] } }]);
    const sizes = () =>
      Promise.all([attached, forgotten, fresh].map(({ ref }) => store.artifacts.size("acme", ref.sha256)));

    await store.purge({ workspaceId: "acme" });
    expect(await sizes()).toEqual([8, undefined, 5]);
    await run.add([finished]);
    await store.purge({ workspaceId: "acme" });
    expect(await sizes()).toEqual([undefined, undefined, 5]);
  });

  it("never takes an artifact from under a run that stores it at the same moment", async () => {
    const { store } = await freshStore();
    for (let n = 0; n < 20; n++) {
      const artifacts = [artifactOf(`shared ${n}`)];
      await script(store, `old${n}`).add([finished], {}, { artifacts });
      const later = new Promise((resolve) => setTimeout(resolve, n));
      await Promise.all([
        store.purge({ workspaceId: "acme" }),
        later.then(() => script(store, `new${n}`).add([note()], {}, { artifacts })),
      ]);
      expect(await store.artifacts.get("acme", artifacts[0].ref.sha256)).toEqual(artifacts[0]);
    }
  });

  it.each([[{}], [{ olderThanMs: Number.NaN }], [{ olderThanMs: -1 }]])(
    "by %j is refused",
    async (filter) => {
      await expect((await freshStore()).store.purge(filter)).rejects.toMatchObject({ code: "invalid_input" });
    },
  );
});

it("purges deliveries with their runs, and schedules and webhooks only with their owner", async () => {
  const { store, query } = await freshStore();
  const upload = artifactOf("template");
  await store.artifacts.put("acme", upload);
  await query("update artifacts set uploaded_at = now() - interval '9 days'");
  await store.schedules.save(scheduleOf("anns", { uploads: [upload.ref.sha256] }), undefined);
  await store.schedules.save(scheduleOf("bobs", { userId: "bob" }), undefined);
  await store.webhooks.create(webhookOf("w"));
  await finish(store, "r");

  expect(await store.purge({ olderThanMs: DAY_MS })).toEqual({ ...NOTHING, runs: 1, events: 1 });
  expect(await query("select from deliveries")).toEqual([]);
  expect(await store.purge({ userId: "ann" })).toEqual({ ...NOTHING, schedules: 1, artifacts: 1 });
  for (const dryRun of [true, false])
    expect(await store.purge({ workspaceId: "acme", dryRun })).toEqual({
      ...NOTHING,
      schedules: 1,
      webhooks: 1,
    });
  expect(await store.purge({ workspaceId: "acme" })).toEqual(NOTHING);
});
