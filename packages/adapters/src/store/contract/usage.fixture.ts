import { describe, expect, it } from "vitest";
import { EVAL_LABEL } from "#contracts";
import type { Store, UsageFilter } from "#runtime";
import { AWKWARD, type Draft, finished, type OpenSubject, script } from "./runs.fixture.ts";

const at = (day: string) => Date.parse(`${day}T23:59:59.999Z`);

/** A request and its reply, which costs this many dollars, tens of input tokens and output tokens. */
export function exchange(
  request: number,
  cost: number,
  { model = "large", day = "2030-01-31" } = {},
): [Draft, Draft] {
  const usage = { inputTokens: 10 * cost, outputTokens: cost, costUsd: cost };
  return [
    { type: "model.requested", data: { request, model }, at: at(day) },
    { type: "model.responded", data: { request, usage, text: AWKWARD }, at: at(day) },
  ];
}

type Origin = NonNullable<Parameters<typeof script>[2]> & { day?: string; input?: object };

export async function spend(store: Store, runId: string, drafts: Draft[], origin: Origin = {}) {
  const { day = "2030-01-31", input, ...head } = origin;
  const data = { request: [{ type: "text", text: AWKWARD }], labels: head.labels, ...input };
  await script(store, runId, head).add([{ type: "run.accepted", data, at: at(day) }, ...drafts, finished]);
}

/** By key, the runs and the cost. */
export async function bill({ usage }: Store, filter: Partial<UsageFilter>) {
  await Promise.all([usage.catchUp(), usage.catchUp()]);
  const rows = await usage.report({ workspaceId: "acme", groupBy: "day", limit: 99, ...filter });
  return Object.fromEntries(rows.map(({ key, runs, costUsd }) => [key, [runs, costUsd]]));
}

export function describeUsage(open: OpenSubject) {
  describe("usage", () => {
    it("sums up by each group, and gives a reply to the model that was asked", async () => {
      const { store } = await open();
      const [askLarge, fromLarge] = exchange(1, 1);
      const [askSmall, fromSmall] = exchange(2, 2, { model: "small" });
      const failed = { ...fromSmall, type: "model.failed" };
      const later = exchange(3, 4, { day: "2030-02-01" });
      await spend(store, "a", [askLarge, askSmall, fromLarge, failed, ...later], {
        labels: { plan: "gold" },
      });
      await spend(store, "b", exchange(1, 8), { userId: "bo", agent: { id: "coder", version: "1" } });
      await spend(store, "c", exchange(1, 16), { workspaceId: "other" });
      await spend(store, "d", exchange(1, 32), { labels: EVAL_LABEL });

      expect(await bill(store, {})).toEqual({ "2030-01-31": [2, 11], "2030-02-01": [0, 4] });
      expect(await bill(store, { groupBy: "agent" })).toEqual({ coder: [1, 8], helper: [1, 7] });
      expect(await bill(store, { groupBy: "model" })).toEqual({ large: [2, 13], small: [1, 2] });
      expect(await bill(store, { groupBy: "user", evals: true })).toEqual({ ann: [2, 39], bo: [1, 8] });
      expect(await bill(store, { groupBy: "user", limit: 1 })).toEqual({ ann: [1, 7] });
      expect(await bill(store, { groupBy: "user", after: "ann" })).toEqual({ bo: [1, 8] });
      expect(await bill(store, { groupBy: "workspace", workspaceId: undefined })).toEqual({
        acme: [2, 15],
        other: [1, 16],
      });
      expect(await store.usage.report({ workspaceId: "acme", groupBy: "label.plan", limit: 9 })).toEqual([
        { key: "gold", runs: 1, inputTokens: 70, outputTokens: 7, costUsd: 7 },
      ]);
    });

    it("covers exactly the days of any period", async () => {
      const { store } = await open();
      const days = [
        "2029-12-31",
        "2030-01-01",
        "2030-01-06",
        "2030-01-07",
        "2030-01-13",
        "2030-01-14",
        "2030-01-31",
        "2030-02-01",
        "2030-02-28",
        "2030-03-01",
      ];
      for (const [n, day] of days.entries()) await spend(store, day, exchange(1, 2 ** n, { day }), { day });

      for (const [first, from] of days.entries()) {
        for (const [last, to] of days.entries()) {
          const due = last < first ? {} : { ann: [last - first + 1, 2 ** (last + 1) - 2 ** first] };
          expect(await bill(store, { groupBy: "user", from, to }), `${from} to ${to}`).toEqual(due);
        }
      }
    });

    it("leaves out what a fork has copied, and counts all of its child", async () => {
      const { store } = await open();
      const fork = { runId: "original", at: 3 };
      await spend(store, "fork", [...exchange(1, 1), ...exchange(2, 2)], { input: { fork } });
      await spend(store, "child", exchange(1, 4), { input: { fork, parent: { runId: "fork" } } });
      expect(await bill(store, { groupBy: "model" })).toEqual({ large: [2, 6] });
    });
  });
}
