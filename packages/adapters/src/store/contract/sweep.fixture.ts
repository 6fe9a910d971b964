import { describe, expect, it } from "vitest";
import type { Store } from "#runtime";
import { AWKWARD, note, type OpenSubject, runIds, START, script } from "./runs.fixture.ts";

/** The seconds at which a sweep that runs every second is offered anything. */
async function offersUntil({ log }: Store, lastSecond: number): Promise<number[]> {
  const seconds = [];
  for (let second = 0; second <= lastSecond; second++) {
    if ((await log.claimOverdue(START + second * 1000, 9)).length > 0) seconds.push(second);
  }
  return seconds;
}

export function describeSweep(open: OpenSubject) {
  describe("the sweep", () => {
    it("offers a busy run that stands still, ever less often, and afresh after an append", async () => {
      const { store } = await open();
      const run = script(store, "r", { busy: true });
      await run.add();
      expect(await offersUntil(store, 95)).toEqual([2, 4, 8, 16, 32, 62, 92]);
      await run.add();
      expect(await offersUntil(store, 5)).toEqual([2, 4]);
    });

    it("offers a run at its timer, also in the middle of a pause", async () => {
      const { store } = await open();
      const run = script(store, "r");
      await run.add([note()], { wakeAt: START + 5000 });
      await script(store, "idle").add();
      expect(await offersUntil(store, 8)).toEqual([5, 7]);
      await run.add([note()], { busy: true, wakeAt: START + 5000 });
      expect(await offersUntil(store, 13)).toEqual([2, 4, 5, 13]);
    });

    it("gives each run to one caller", async () => {
      const { store } = await open();
      const ids = Array.from({ length: 20 }, (_, n) => `r${n}`).sort();
      await Promise.all(ids.map((id) => script(store, id, { busy: true }).add()));
      const claims = await Promise.all([1, 2, 3, 4].map(() => store.log.claimOverdue(START + 2000, 20)));
      expect(runIds(claims.flat()).sort()).toEqual(ids);
    });

    it("lets workspaces take turns", async () => {
      const { store } = await open();
      for (const n of [1, 2, 3]) await script(store, `loud${n}`, { wakeAt: START + n }).add();
      await script(store, "quiet", { workspaceId: "elsewhere", wakeAt: START + 9 }).add();
      expect(runIds(await store.log.claimOverdue(START + 9, 3))).toEqual(["loud1", "quiet", "loud2"]);
    });

    it("finds runs that a stranger holds, whether or not they were offered", async () => {
      const { store } = await open();
      const orphan = script(store, "orphan", { workers: ["alive", "dead"], busy: true });
      await orphan.add();
      await script(store, "held", { workers: ["alive"] }).add();
      await script(store, "free", { busy: true }).add();
      await store.log.claimOverdue(START + 2000, 9);
      expect(await store.log.heldByOthersThan(["alive"])).toEqual([
        { ...orphan.key, workers: ["alive", "dead"] },
      ]);
      expect(runIds(await store.log.heldByOthersThan([])).sort()).toEqual(["held", "orphan"]);
    });

    it("counts failures and sets a run aside, until its next append", async () => {
      const { store } = await open();
      const run = script(store, "r", { busy: true, workers: ["dead"] });
      await run.add();
      expect([await store.log.recordFailure(run.key), await store.log.recordFailure(run.key)]).toEqual([
        1, 2,
      ]);
      await store.log.setAside(run.key, AWKWARD);
      expect(await store.log.row(run.key)).toMatchObject({ setAside: AWKWARD });
      expect([await offersUntil(store, 2), await store.log.heldByOthersThan([])]).toEqual([[], []]);

      await run.add();
      expect(await store.log.row(run.key)).not.toHaveProperty("setAside");
      expect([await offersUntil(store, 2), await store.log.recordFailure(run.key)]).toEqual([[2], 1]);
    });
  });
}
