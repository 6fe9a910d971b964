import { describe, expect, it } from "vitest";
import {
  acquired,
  commitOf,
  finished,
  type OpenSubject,
  released,
  requested,
  runIds,
  script,
} from "./runs.fixture.ts";

export function describeTickets(open: OpenSubject) {
  describe("tickets", () => {
    it("queue in commit order until they are released or their run ends", async () => {
      const { store } = await open();
      const [a, b, c] = [script(store, "a"), script(store, "b"), script(store, "c")];
      await b.add([requested("folder", ["src"]), requested("chat")]);
      await c.add([requested("folder"), acquired("folder")]);
      await a.add([requested("folder")]);
      await script(store, "d", { workspaceId: "elsewhere" }).add([requested("folder")]);
      const queue = await store.log.queue("acme", "folder");
      expect(runIds(queue)).toEqual(["b", "c", "a"]);
      expect(queue[0]).toStrictEqual({
        ...b.key,
        id: "folder",
        resource: "folder",
        scope: ["src"],
        held: false,
      });
      expect(queue[1]?.held).toBe(true);

      await b.add([released("folder"), requested("folder")]);
      expect(runIds(await store.log.queue("acme", "folder"))).toEqual(["c", "a", "b"]);
      expect(runIds(await store.log.queue("acme", "chat"))).toEqual(["b"]);
      await b.add([finished]);
      await a.add([requested("chat"), finished]);
      expect(runIds(await store.log.queue("acme", "folder"))).toEqual(["c"]);
      expect(await store.log.queue("acme", "chat")).toEqual([]);
    });

    it("go to one of several runs that can't wait, and nothing is stored of the others", async () => {
      const { store } = await open();
      const start = (runId: string, scope: string) =>
        store.log.commit({
          ...commitOf(script(store, runId).next([requested("chat", [scope])])),
          noWait: true,
        });
      const results = await Promise.all(["a", "b", "c", "d"].map((runId) => start(runId, "ann")));
      expect(results.toSorted()).toEqual(["busy", "busy", "busy", "committed"]);
      expect(await store.log.list({ workspaceId: "acme", limit: 9 })).toHaveLength(1);
      expect(await start("e", "bo")).toBe("committed");
    });

    it("never appear ahead of one that a reader has seen", async () => {
      const { store } = await open();
      const seen = await Promise.all(
        Array.from({ length: 30 }, async (_, n) => {
          await script(store, `r${n}`).add([requested("folder")]);
          return runIds(await store.log.queue("acme", "folder"));
        }),
      );
      const all = runIds(await store.log.queue("acme", "folder"));
      for (const earlier of seen) expect(all.slice(0, earlier.length)).toEqual(earlier);
    });

    it("tell a run which scopes others have held beside it", async () => {
      const { store } = await open();
      const holding = async (runId: string, scope?: string[]) => {
        const run = script(store, runId);
        await run.add([requested("folder", scope), acquired("folder")]);
        return run;
      };
      await (await holding("before", ["old"])).add([finished]);
      const overlapping = await holding("overlapping", ["docs"]);
      const mine = await holding("mine", ["src"]);
      await overlapping.add([finished]);
      await holding("later");
      const waiting = script(store, "waiting");
      await waiting.add([requested("folder", ["src"])]);
      expect(await store.log.scopesBeside(mine.key)).toEqual([
        { scope: ["docs"], released: true },
        { scope: ["**"], released: false },
      ]);
      expect(await store.log.scopesBeside(waiting.key)).toEqual([]);
    });
  });
}
