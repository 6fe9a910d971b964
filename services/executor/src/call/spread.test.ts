import { expect, it } from "vitest";
import { quieterVolume } from "./spread.ts";

/** The choice of an executor with two slots on the volume `here`. */
function choose({ runs, others = ["executor-default@a", "executor-default@b"], waitedMs = 0 }) {
  const alive = ["executor-default@here", ...others].map((own) => ({ mailboxes: ["executor-default", own] }));
  const workers = { alive: async () => alive, runsByVolume: async () => runs };
  const runtime = { clock: { now: () => waitedMs }, store: { workers } };
  return quieterVolume({
    executor: { runtime, volume: "here", slots: 2 },
    run: { lastEventAt: 0 },
    call: {},
  });
}

it.each([
  ["goes to the quietest volume", { runs: { here: 3, a: 2, b: 1 } }, "b"],
  ["stays while a slot has no run", { runs: { here: 1 } }, undefined],
  ["stays when no volume has fewer", { runs: { here: 2, a: 2, b: 3 } }, undefined],
  ["stays in its pool", { runs: { here: 3 }, others: ["executor-gpu@a"] }, undefined],
  ["stays when nobody took it in time", { runs: { here: 3 }, waitedMs: 10_001 }, undefined],
  [
    "counts a shared volume's runs for each of its executors",
    { runs: { here: 2, a: 3 }, others: ["executor-default@a", "executor-default@a"] },
    "a",
  ],
])("a new checkout %s", async (_, fleet, volume) => {
  expect(await choose(fleet)).toBe(volume);
});
