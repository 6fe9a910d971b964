import { describe, expect, it } from "vitest";
import type { Schedule, Store, Webhook } from "#runtime";
import { AWKWARD, commitOf, finished, type OpenSubject, START, script } from "./runs.fixture.ts";

export function scheduleOf(id: string, changes: Partial<Schedule> = {}): Schedule {
  const input = { request: AWKWARD };
  const definition = { cron: "@daily", timezone: "UTC", input, overlap: "skip", paused: false } as const;
  return {
    workspaceId: "acme",
    id,
    revision: "1",
    definition,
    userId: "ann",
    fromConfig: false,
    uploads: [],
    ...changes,
  };
}

export function webhookOf(id: string, changes: Partial<Webhook> = {}): Webhook {
  const url = "https://receiver.invalid/";
  return {
    workspaceId: "acme",
    id,
    url,
    events: ["run.finished"],
    secret: "first",
    createdAt: START,
    ...changes,
  };
}

/** Commits a run that ends with its first event. */
export function finish(store: Store, runId: string, at = START) {
  const append = script(store, runId).next([{ ...finished, at }]);
  return store.log.commit(commitOf({ ...append, notices: [{ seq: 1, event: "run.finished" }] }));
}

const idsOf = (items: { id: string }[]) => items.map(({ id }) => id);

export function describeSchedules(open: OpenSubject) {
  describe("schedules", () => {
    it("are saved by one of two writers that saw the same revision", async () => {
      const { schedules } = (await open()).store;
      const first = scheduleOf("a", { wakeAt: START });
      const race = async (schedule: Schedule, expected?: string) =>
        (await Promise.all([1, 2].map(() => schedules.save(schedule, expected)))).filter(Boolean).length;
      expect(await race(first)).toBe(1);
      expect(await schedules.find(first)).toStrictEqual(first);
      expect(await race(scheduleOf("a", { revision: "2" }), "1")).toBe(1);
      expect(await schedules.wakingBy(START, 9)).toEqual([]);

      expect(await schedules.delete({ workspaceId: "other", id: "a" })).toBe(false);
      expect(await schedules.delete(first)).toBe(true);
      expect([await schedules.save(first, "2"), await schedules.find(first)]).toEqual([false, undefined]);
    });

    it("are found by workspace, by origin and by their time", async () => {
      const { schedules } = (await open()).store;
      for (const schedule of [
        scheduleOf("b", { wakeAt: START + 2 }),
        scheduleOf("a", { wakeAt: START + 1 }),
        scheduleOf("Z"),
        scheduleOf("c", { wakeAt: START, workspaceId: "other", fromConfig: true }),
      ])
        await schedules.save(schedule, undefined);
      expect(idsOf(await schedules.list({ workspaceId: "acme", limit: 2 }))).toEqual(["Z", "a"]);
      expect(idsOf(await schedules.list({ workspaceId: "acme", after: "a", limit: 9 }))).toEqual(["b"]);
      expect(idsOf(await schedules.listFromConfig())).toEqual(["c"]);
      expect(idsOf(await schedules.wakingBy(START + 1, 9))).toEqual(["c", "a"]);
      expect(idsOf(await schedules.wakingBy(START + 9, 1))).toEqual(["c"]);
    });
  });
}

export function describeWebhooks(open: OpenSubject) {
  async function withWebhooks(...webhooks: Webhook[]) {
    const { store } = await open();
    for (const webhook of webhooks) await store.webhooks.create(webhook);
    const claim = async (now: number, inFlight = {}) =>
      (await store.deliveries.claim({ now, until: now + 100, perWebhook: 2, inFlight })).map(
        ({ delivery }) => delivery,
      );
    const listed = (webhookId: string, filter = {}) =>
      store.deliveries.list(webhookId, { limit: 9, ...filter });
    return { ...store, store, claim, listed };
  }

  describe("webhooks", () => {
    it("keep the last secret through a rotation, and stay in their workspace", async () => {
      const webhook = webhookOf("w");
      const { webhooks } = await withWebhooks(webhook);
      const foreign = { workspaceId: "other", id: "w" };
      expect(await webhooks.find(foreign)).toBeUndefined();
      expect(await webhooks.rotate(foreign, "stolen", START)).toBeUndefined();
      expect([await webhooks.delete(foreign), await webhooks.list("other")]).toEqual([false, []]);
      expect(await webhooks.list("acme")).toStrictEqual([webhook]);

      const rotated = { ...webhook, secret: "second", previous: { secret: "first", until: START + 5 } };
      expect(await webhooks.rotate(webhook, "second", START + 5)).toEqual(rotated);
      expect(await webhooks.find(webhook)).toEqual(rotated);
    });

    it("get a delivery with the commit of a notice that they want, until they are deleted", async () => {
      const others = [
        webhookOf("x", { events: ["input.requested"] }),
        webhookOf("y", { workspaceId: "other" }),
      ];
      const { store, listed, claim } = await withWebhooks(webhookOf("w"), ...others);
      expect([await finish(store, "r"), await finish(store, "r")]).toEqual(["committed", "conflict"]);
      expect([await listed("x"), await listed("y")]).toEqual([[], []]);
      expect(await listed("w")).toStrictEqual([
        {
          id: "r-1",
          webhookId: "w",
          event: "run.finished",
          runId: "r",
          seq: 1,
          createdAt: START,
          status: "pending",
          attempts: 0,
          failures: 0,
          nextAttemptAt: START,
        },
      ]);

      expect(await store.webhooks.delete(webhookOf("w"))).toBe(true);
      expect([await listed("w"), await claim(START)]).toEqual([[], []]);
    });

    it("each have a share of a claim, which holds until its time", async () => {
      const { store, claim } = await withWebhooks(webhookOf("v"), webhookOf("w"));
      await Promise.all([3, 1, 2].map((n) => finish(store, `r${n}`, START + n)));
      const names = async (now: number, inFlight = {}) =>
        (await claim(now, inFlight)).map((each) => `${each.webhookId} ${each.runId} ${each.attempts}`).sort();
      expect(await names(START)).toEqual([]);
      expect(await names(START + 9, { v: 1 })).toEqual(["v r1 1", "w r1 1", "w r2 1"]);
      expect((await Promise.all([1, 2].map(() => names(START + 10, { v: 2 })))).flat()).toEqual(["w r3 1"]);
      expect(await names(START + 109, { v: 2 })).toEqual(["w r1 2", "w r2 2"]);
    });

    it("record only the newest attempt, and send again what was given up", async () => {
      const { store, deliveries, claim, listed } = await withWebhooks(webhookOf("w"));
      await finish(store, "r1");
      const [stale, newest] = [await claim(START), await claim(START + 100)];
      const failed = { status: "failed", failures: 7, lastAttempt: { at: START, error: AWKWARD } } as const;
      for (const claimed of stale) await deliveries.record(claimed, { status: "delivered", failures: 0 });
      for (const claimed of newest) await deliveries.record(claimed, failed);
      expect(await claim(START + 999)).toEqual([]);

      await finish(store, "r2", START + 5_000);
      expect(await listed("w", { status: "failed" })).toMatchObject([{ ...failed, attempts: 2 }]);
      expect(idsOf(await listed("w"))).toEqual(["r2-1", "r1-1"]);
      expect(idsOf(await listed("w", { after: "r2-1" }))).toEqual(["r1-1"]);
      expect(idsOf(await listed("w", { runId: "r2" }))).toEqual(["r2-1"]);
      expect(await deliveries.resend("x", "r1-1", START)).toBeUndefined();
      await deliveries.resend("w", "r1-1", START + 999);
      expect(await claim(START + 999)).toMatchObject([
        { id: "r1-1", status: "pending", failures: 0, attempts: 3 },
      ]);
    });
  });
}
