import { describe, expect, it } from "vitest";
import type { RunFilter } from "#runtime";
import {
  AWKWARD,
  artifactOf,
  commitOf,
  finished,
  headOf,
  memoryOf,
  note,
  type OpenSubject,
  runIds,
  START,
  script,
} from "./runs.fixture.ts";

export function describeLog(open: OpenSubject) {
  describe("the log", () => {
    it("reads back what was appended, whole or in part", async () => {
      const { store } = await open();
      const run = script(store, "r");
      await run.add([note({ n: 1 }), note({ n: 2 })]);
      await run.add([note({ n: 3 })]);
      expect(await store.log.read(run.key)).toStrictEqual(run.written);
      expect(await store.log.read(run.key, { after: 1, limit: 1 })).toEqual([run.written[1]]);
      expect(await store.log.read(run.key, { after: Number.MAX_SAFE_INTEGER })).toEqual([]);
      expect(await store.log.read({ ...run.key, workspaceId: "other" })).toEqual([]);
    });

    it("says how far each of several runs has got, in the order asked", async () => {
      const { store } = await open();
      const [long, short] = [script(store, "long"), script(store, "short")];
      await long.add([note({}), note({})]);
      await short.add([note({})]);
      expect(await store.log.endsOf([short.key, { ...long.key, workspaceId: "other" }, long.key])).toEqual([
        { seq: 1, finished: false },
        undefined,
        { seq: 2, finished: false },
      ]);
    });

    it("keeps awkward text and the order of keys, as JSON would", async () => {
      const { store } = await open();
      const run = script(store, "r", { title: AWKWARD });
      const data = { zebra_stripes: AWKWARD, [AWKWARD]: [{ b_b: 1, a: 1e21 }], apple: null, gone: undefined };
      await run.add([note(data)]);
      const [event] = await store.log.read(run.key);
      expect(JSON.stringify(event?.data)).toBe(JSON.stringify(data));
      expect(event?.data).not.toHaveProperty("gone");
      expect(await store.log.row(run.key)).toMatchObject({ title: AWKWARD });
    });

    it("shares no object with its callers", async () => {
      const { store } = await open();
      const run = script(store, "r");
      const data = { list: [1] };
      await run.add([note(data)]);
      data.list.push(2);
      Object.assign((await store.log.read(run.key))[0]?.data ?? {}, { list: [] });
      expect((await store.log.read(run.key))[0]?.data).toEqual({ list: [1] });
    });

    it.each(["new", "existing"])("lets one of several writers to a %s run win", async (age) => {
      const { store } = await open();
      const run = script(store, "r");
      if (age === "existing") await run.add();
      const competing = [0, 1, 2, 3].map((n) => commitOf(run.next([note({ n })])));
      const results = await Promise.all(competing.map((commit) => store.log.commit(commit)));
      expect(results.toSorted()).toEqual(["committed", "conflict", "conflict", "conflict"]);
      const added = await store.log.read(run.key, { after: run.written.length });
      expect(added.map(({ data }) => data)).toEqual([{ n: results.indexOf("committed") }]);
    });

    it("refuses an append that would leave a gap", async () => {
      const { store } = await open();
      const run = script(store, "r");
      const append = run.next([note(), note(), note()]);
      const only = (...seqs: number[]) =>
        commitOf({ ...append, events: append.events.filter(({ seq }) => seqs.includes(seq)) });
      expect(await store.log.commit(only(2))).toBe("conflict");
      await expect(store.log.commit(only(1, 3))).rejects.toThrow("numbered in a row");
      await run.add();
      expect(await store.log.commit(only(3))).toBe("conflict");
    });

    it("stores all of a commit or none of it", async () => {
      const { store } = await open();
      const [parent, child] = [script(store, "parent"), script(store, "child")];
      const stale = parent.next();
      await parent.add();
      const artifact = artifactOf("output");
      const extras = { artifacts: [artifact], memories: [memoryOf("m", "likes tea")] };
      const found = async () => [
        (await store.log.read(child.key)).length,
        await store.artifacts.size("acme", artifact.ref.sha256),
        (await store.memories.list({ workspaceId: "acme", limit: 9 })).length,
      ];
      expect(await store.log.commit({ appends: [child.next(), stale], ...extras })).toBe("conflict");
      expect(await store.log.commit({ ...commitOf(stale), artifacts: [artifact] })).toBe("conflict");
      expect(await found()).toEqual([0, undefined, 0]);
      expect(await store.log.commit({ appends: [parent.next(), child.next()], ...extras })).toBe("committed");
      expect(await found()).toEqual([1, 6, 1]);
    });

    it("resumes from the newest snapshot of the same reducer", async () => {
      const { store } = await open();
      const run = script(store, "r");
      await run.add([note(), note(), note()]);
      const snapshot = { reducerVersion: 1, seq: 2, state: { some_text: AWKWARD } };
      for (const seq of [1, 2, 1, 4]) await store.log.saveSnapshot(run.key, { ...snapshot, seq });
      expect(await store.log.resume(run.key, 1)).toEqual({ snapshot, events: run.written.slice(2) });
      expect(await store.log.resume(run.key, 2)).toStrictEqual({ events: run.written });
    });

    it("keeps a run's latest head in its row", async () => {
      const { store } = await open();
      const run = script(store, "r");
      expect(await store.log.row(run.key)).toBeUndefined();
      await run.add([note()], { wakeAt: START + 0.5, workers: ["w"] });
      await run.add([{ ...finished, at: START + 9 }], { outcome: "completed" });
      expect(await store.log.row(run.key)).toStrictEqual({
        ...run.key,
        ...headOf("r", { status: "finished", outcome: "completed" }),
        seq: 2,
        createdAt: START,
        updatedAt: START + 9,
      });
    });

    it("lists a workspace's runs newest first, by filter and by page", async () => {
      const { store } = await open();
      const first = script(store, "z", { conversationId: "chat" });
      await first.add();
      await script(store, "b", { userId: "bo", rootRunId: "z" }).add([note()], {
        status: "waiting",
        asks: 1,
      });
      await script(store, "c", { agent: { id: "other", version: "1" } }).add([finished], {
        unknownTools: ["pay"],
      });
      await script(store, "d", { workspaceId: "elsewhere" }).add();
      await first.add();
      const list = async (filter: Partial<RunFilter>) =>
        runIds(await store.log.list({ workspaceId: "acme", limit: 9, ...filter }));
      expect(await list({})).toEqual(["c", "b", "z"]);
      expect(await list({ after: "c", limit: 1 })).toEqual(["b"]);
      expect(await list({ after: "z", oldestFirst: true })).toEqual(["b", "c"]);
      expect(await list({ after: "d" })).toEqual([]);
      expect(await list({ status: "waiting" })).toEqual(["b"]);
      expect(await list({ status: "finished" })).toEqual(["c"]);
      expect(await list({ agentId: "other" })).toEqual(["c"]);
      expect(await list({ userId: "bo" })).toEqual(["b"]);
      expect(await list({ conversationId: "chat" })).toEqual(["z"]);
      expect(await list({ rootRunId: "z" })).toEqual(["b", "z"]);
      expect(await list({ needs: "answer" })).toEqual(["b"]);
      expect(await list({ needs: "resolution" })).toEqual(["c"]);
    });
  });
}
