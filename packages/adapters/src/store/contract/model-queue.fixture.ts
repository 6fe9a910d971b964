import { describe, expect, it } from "vitest";
import type { ModelLimits } from "#contracts";
import type { Grant } from "#runtime";
import { note, type OpenSubject, script } from "./runs.fixture.ts";

const ids = (grants: Grant[]) => grants.map(({ id }) => id).sort();

export function describeModelQueue(open: OpenSubject) {
  /** Each request has a run of its own name, in the workspace that is its first letter. */
  async function modelWith(limits: ModelLimits) {
    const { store, pass } = await open();
    const { permits } = store;
    const runs = new Map<string, ReturnType<typeof script>>();
    const record = (id: string, standing?: "queued" | "held") =>
      runs.get(id)?.add([note()], { permits: standing && { [id]: standing } });

    async function ask(id: string, { patienceMs = 3_600_000, isRecorded = true } = {}) {
      const run = script(store, id, { workspaceId: id.charAt(0) });
      runs.set(id, run);
      await run.add();
      const request = { id, model: "m", limits, tokens: 10, worker: "w", timeoutMs: 600_000 };
      const answer = await permits.acquire({ ...request, place: { ...run.key, seq: 2, patienceMs } });
      if (!answer.granted && isRecorded) await record(id, "queued");
      return answer.granted || answer.reason;
    }
    async function hear(given: Promise<Grant[]>) {
      const granted = ids(await given);
      for (const id of granted) await record(id, "held");
      return granted;
    }
    const turnAway = (runId: string, retryAfterMs?: number) =>
      permits.report("m", { run: { workspaceId: "x", runId }, retryAfterMs });
    return { permits, pass, ask, record, hear, turnAway };
  }

  describe("a model's queue", () => {
    it("serves each workspace in its order, and workspaces in turn", async () => {
      const { permits, ask } = await modelWith({ concurrency: 1 });
      for (const id of ["a0", "a1", "a2", "a3", "a4", "b1", "b2"]) await ask(id);
      const served = ["a0"];
      for (const id of served) served.push(...ids(await permits.release(id, 5)));
      expect(served).toEqual(["a0", "a1", "a2", "b1", "a3", "b2", "a4"]);
    });

    it("forgets a place and a grant that their runs no longer list", async () => {
      const { permits, ask, record } = await modelWith({ concurrency: 1 });
      for (const id of ["a0", "a1", "a2", "a3"]) await ask(id);
      await record("a1");
      expect(ids(await permits.release("a0", 5))).toEqual(["a2"]);
      await record("a2");
      expect(ids(await permits.sweep())).toEqual(["a3"]);
    });

    it("keeps a place whose event is still to come, and gives its grant again until it is heard", async () => {
      const { permits, pass, ask, record, hear } = await modelWith({ concurrency: 1 });
      await ask("a0");
      await ask("a1", { isRecorded: false });
      expect(ids(await permits.release("a0", 5))).toEqual(["a1"]);
      await record("a1", "queued");
      await pass(700_000);
      expect([await hear(permits.sweep()), await permits.sweep()]).toEqual([["a1"], []]);
      expect(await ask("a2")).toBe("limits");
    });

    it("holds nobody back for one run's failures", async () => {
      const { ask, turnAway } = await modelWith({});
      for (let failures = 0; failures < 5; failures++) await turnAway("same");
      expect(await ask("a0")).toBe(true);
    });

    it("lets one probe through in an outage, and the rest in stages after it", async () => {
      const { permits, pass, ask, hear, turnAway } = await modelWith({});
      for (const runId of ["x", "y", "z"]) await turnAway(runId, 20_000);
      for (const letter of "abcdefghijklmn") expect(await ask(`a${letter}`)).toBe("outage");
      expect(await ask("hasty", { patienceMs: 0 })).toBe(true);
      await permits.release("hasty", 5);
      expect(await permits.sweep()).toEqual([]);

      await pass(20_000);
      expect(await hear(permits.sweep())).toEqual(["aa"]);
      expect(await hear(permits.report("m"))).toEqual(["ab", "ac", "ad"]);
      await pass(10_000);
      expect(await hear(permits.sweep())).toHaveLength(10);
    });

    it("gives a request its last try when its patience ends", async () => {
      const { permits, pass, ask, turnAway } = await modelWith({});
      for (const runId of ["x", "y", "z"]) await turnAway(runId, 60_000);
      await ask("a0");
      await ask("a1", { patienceMs: 20_000 });
      await pass(20_000);
      expect(ids(await permits.sweep())).toEqual(["a1"]);
    });
  });
}
