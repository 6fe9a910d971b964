import { describe, expect, it } from "vitest";
import type { ModelLimits } from "#contracts";
import type { PermitRequest } from "#runtime";
import { type OpenSubject, script } from "./runs.fixture.ts";

const worker = { id: "w", mailboxes: ["planner"] };

export function describeWorkers(open: OpenSubject) {
  describe("workers", () => {
    it("are alive while they beat, and steady since their last gap", async () => {
      const { store, pass } = await open();
      const steadyMs = async () => (await store.workers.alive(60_000))[0]?.steadyMs;
      for (let beats = 0; beats < 10; beats++) {
        await store.workers.beat(worker);
        await pass(1000);
      }
      expect(await steadyMs()).toBeGreaterThanOrEqual(10_000);
      await pass(9000);
      expect([await store.workers.alive(5000), await steadyMs()]).toEqual([[], 0]);
      await store.workers.beat(worker);
      expect(await store.workers.alive(5000)).toMatchObject([worker]);
      expect(await steadyMs()).toBeLessThan(3000);
      await store.workers.leave("w");
      expect(await store.workers.alive(60_000)).toEqual([]);
    });
  });
}

export function describeFolders(open: OpenSubject) {
  it("counts the runs at work on each volume", async () => {
    const { store } = await open();
    const heads = [
      { volume: "a" },
      { volume: "a", status: "queued" },
      { volume: "b", status: "waiting" },
      {},
    ] as const;
    for (const [index, head] of heads.entries())
      await script(store, `r${index}`, { status: "running", ...head }).add();
    expect(await store.workers.runsByVolume()).toEqual({ a: 2 });
  });

  it("leaves a workspace's folder with its first volume, until it is taken over or released", async () => {
    const { workers } = (await open()).store;
    expect(await workers.claimFolder("acme", "a")).toBe("a");
    expect([await workers.claimFolder("acme", "b"), await workers.claimFolder("other", "b")]).toEqual([
      "a",
      "b",
    ]);
    expect([
      await workers.claimFolder("acme", "b", "a"),
      await workers.claimFolder("acme", "c", "a"),
    ]).toEqual(["b", "b"]);
    await workers.releaseFolder("acme");
    expect(await workers.claimFolder("acme", "c")).toBe("c");
  });
}

export function describePermits(open: OpenSubject) {
  async function limitedTo(limits: ModelLimits) {
    const { store, pass } = await open();
    const acquire = (id: string, changes: Partial<PermitRequest> = {}) =>
      store.permits.acquire({
        id,
        model: "m",
        limits,
        tokens: 10,
        worker: "w",
        timeoutMs: 600_000,
        ...changes,
      });
    const gets = async (id: string, changes?: Partial<PermitRequest>) => (await acquire(id, changes)).granted;
    return { store, pass, acquire, gets };
  }

  describe("permits", () => {
    it("hold a model's concurrency against a crowd", async () => {
      const { store, gets } = await limitedTo({ concurrency: 2 });
      const granted = await Promise.all(["0", "1", "2", "3", "4", "5"].map((id) => gets(id)));
      expect(granted.filter(Boolean)).toHaveLength(2);
      const holder = String(granted.indexOf(true));
      expect([await gets(holder), await gets("other", { model: "other" })]).toEqual([true, true]);
      await store.permits.release(holder, 5);
      expect([await gets("next"), await gets("more")]).toEqual([true, false]);
    });

    it("lapse when their worker falls silent, or at their timeout", async () => {
      const { store, pass, gets } = await limitedTo({ concurrency: 1 });
      await gets("first", { worker: "silent" });
      await pass(5000);
      expect(await gets("second", { timeoutMs: 90_000 })).toBe(true);
      await pass(70_000);
      await store.workers.beat(worker);
      expect(await gets("third")).toBe(false);
      await pass(20_000);
      await store.workers.beat(worker);
      expect(await gets("third")).toBe(true);
    });

    it("count a minute's requests, but not one that was never sent", async () => {
      const { store, pass, acquire, gets } = await limitedTo({ requestsPerMinute: 1 });
      await gets("unsent");
      await store.permits.release("unsent");
      expect(await gets("sent")).toBe(true);
      await store.permits.release("sent", 5);
      await pass(40_000);
      const retryInMs = expect.toSatisfy((ms: number) => ms > 10_000 && ms <= 20_000);
      expect(await acquire("next")).toMatchObject({ granted: false, reason: "limits", retryInMs });
      await pass(20_000);
      expect(await gets("next")).toBe(true);
    });

    it("count tokens as they were used, and give a huge request the minute to itself", async () => {
      const { store, pass, gets } = await limitedTo({ tokensPerMinute: 100 });
      expect([await gets("a", { tokens: 90 }), await gets("b", { tokens: 20 })]).toEqual([true, false]);
      await store.permits.release("a", 30);
      expect([await gets("b", { tokens: 20 }), await gets("huge", { tokens: 500 })]).toEqual([true, false]);
      await pass(60_000);
      expect([await gets("huge", { tokens: 500 }), await gets("c")]).toEqual([true, false]);
    });
  });
}
