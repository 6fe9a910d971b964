import { describe, expect, it } from "vitest";
import type { RunFilter } from "#runtime";
import { AWKWARD, finished, type OpenSubject, runIds, START, script } from "./runs.fixture.ts";

export const accepted = (text: string, at = START) => ({
  type: "run.accepted",
  data: { request: [{ type: "text", text }] },
  at,
});

export function describeSearch(open: OpenSubject) {
  async function openWithList() {
    const { store } = await open();
    const list = async (filter: Partial<RunFilter>) =>
      runIds(await store.log.list({ workspaceId: "acme", limit: 9, ...filter }));
    return { store, list };
  }

  describe("search", () => {
    it("finds runs by the starts of their words, in any case and script", async () => {
      const { store, list } = await openWithList();
      await script(store, "long").add([accepted(`${"Well. ".repeat(500)}Refund order A-1042,\nplease.`)]);
      await script(store, "german").add([accepted("Ärger mit „MÜLLER“: refund? Cafe\u0301")]);
      await script(store, "chinese").add([accepted("请给订单X77退款。")]);
      await script(store, "awkward").add([accepted(`${AWKWARD} C:\\u0000ps ${"é".repeat(3000)} end`)]);
      await script(store, "ids", { userId: "bo@shop.example", labels: { plan: "Gold" } }).add([
        accepted("Hi"),
      ]);
      await script(store, "foreign", { workspaceId: "other" }).add([accepted("Refund")]);

      const expected = {
        REFUND: ["german", "long"],
        "pleas a-104 refund": ["long"],
        "refund nothing": [],
        efund: [],
        "ärger müller café": ["german"],
        "退款 x77": ["chinese"],
        款退: [],
        "quotes 漢字 🎉 u0000ps end": ["awkward"],
        "bo@shop gold ids": ["ids"],
        plan: [],
        "refund' | !(:* \\ \0": ["german", "long"],
        "%": [],
      };
      const found = Object.keys(expected).map(async (text) => [text, await list({ text })]);
      expect(Object.fromEntries(await Promise.all(found))).toEqual(expected);
      expect(await list({ text: "refund", after: "german" })).toEqual(["long"]);
    });

    it("finds runs by outcome, labels and time, and by all at once", async () => {
      const { store, list } = await openWithList();
      const odd = "it's a \\ = & b";
      const first = script(store, "a", { labels: { plan: "gold", note: odd } });
      await first.add([accepted("Refund", START)]);
      await script(store, "b", { labels: { plan: "golden" } }).add([accepted("Refund", START + 1)]);
      await script(store, "c").add([accepted("Hi", START + 2), finished], { outcome: "completed" });
      expect(await list({ outcome: "failed" })).toEqual([]);
      await first.add([finished], { outcome: "failed" });

      expect(await list({ outcome: "failed" })).toEqual(["a"]);
      expect(await list({ outcome: "completed" })).toEqual(["c"]);
      expect(await list({ labels: { plan: "gold" } })).toEqual(["a"]);
      expect(await list({ labels: { plan: "Gold" } })).toEqual([]);
      expect(await list({ labels: { plan: "golden", note: odd } })).toEqual([]);
      expect(await list({ fromMs: START + 1, toMs: START + 2 })).toEqual(["b"]);
      const all = { text: "ref", labels: { note: odd }, agentId: "helper", toMs: START + 1 };
      expect(await list({ ...all, outcome: "failed" })).toEqual(["a"]);
    });
  });
}
