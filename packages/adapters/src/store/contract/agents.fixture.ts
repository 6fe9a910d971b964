import { describe, expect, it } from "vitest";
import { AWKWARD, agentOf, finished, type OpenSubject, script } from "./runs.fixture.ts";

export function describeAgents(open: OpenSubject) {
  const [one, two] = [agentOf("1", AWKWARD), agentOf("2")];

  describe("agents", () => {
    it("never change a version's content", async () => {
      const { agents } = (await open()).store;
      const { id, model, instructions } = one.definition;
      expect(await agents.publish(one, "ann")).toBe("published");
      expect(await agents.publish({ ...one, definition: { instructions, model, id } }, "ann")).toBe(
        "unchanged",
      );
      expect(await agents.publish(agentOf("1", "Hinder."), "ann")).toBe("other_content");
      expect(await agents.publish({ ...one, pins: { models: {}, tools: {} } }, "ann")).toBe("other_content");
      expect(await agents.find(one)).toEqual({ ...one, active: false, retired: false });
      expect(await agents.find(two)).toBeUndefined();
    });

    it("move the active pointer, and record who did what", async () => {
      const { agents } = (await open()).store;
      expect(await agents.activate(one, "ann")).toBe("missing");
      for (const agent of [two, one]) await agents.publish(agent, "ann");
      expect(await agents.activate(one, "bo", { ifNone: true })).toBe("activated");
      expect(await agents.activate(two, "bo", { ifNone: true })).toBe("unchanged");
      expect(await agents.activate(one, "bo")).toBe("unchanged");
      expect(await agents.activate(two, "cy")).toBe("activated");
      expect(await agents.activeVersion("helper")).toBe("2");
      expect(await agents.list()).toMatchObject([
        { version: "2", active: true },
        { version: "1", active: false },
      ]);
      const changes = (await agents.changes()).map(({ by, action, version }) => `${by} ${action} ${version}`);
      expect(changes).toEqual(["ann published 2", "ann published 1", "bo activated 1", "cy activated 2"]);
      expect([await agents.list("other"), await agents.changes("other")]).toEqual([[], []]);
    });

    it("retire only a version that no unfinished run uses, and then start no run on it", async () => {
      const { store } = await open();
      const { agents } = store;
      expect(await agents.retire(one, "ann")).toBe("missing");
      await agents.publish(one, "ann");
      await agents.activate(one, "ann");
      const run = script(store, "r");
      await run.add();
      expect(await agents.retire(one, "ann")).toEqual({ usedBy: [run.key] });
      await run.add([finished]);
      expect(await agents.retire(one, "ann")).toBe("retired");

      expect(await agents.find(one)).toMatchObject({ active: false, retired: true });
      expect(await agents.activeVersion("helper")).toBeUndefined();
      expect(await agents.activate(one, "ann")).toBe("missing");
      expect(await script(store, "r").add()).toBe("conflict");
      expect(await script(store, "late").add()).toBe("retired");
      expect(await run.add([{ type: "effect.resolved" }], { status: "finished" })).toBe("committed");

      expect(await agents.publish(one, "ann")).toBe("published");
      expect(await script(store, "late").add()).toBe("committed");
    });

    it("either retire a version or accept the run that races with it", async () => {
      const { store } = await open();
      for (let n = 0; n < 30; n++) {
        const agent = { id: "helper", version: `v${n}` };
        await store.agents.publish(agentOf(agent.version), "ann");
        const run = script(store, `r${n}`, { agent });
        const accept = async () => {
          for (let delay = 0; delay < n % 6; delay++) await store.log.row(run.key);
          return run.add();
        };
        const outcome = await Promise.all([accept(), store.agents.retire(agent, "ann")]);
        expect(outcome).toBeOneOf([
          ["committed", { usedBy: [run.key] }],
          ["retired", "retired"],
        ]);
      }
    });
  });
}
