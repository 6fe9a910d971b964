import { expect, it } from "vitest";
import { chaos } from "./chaos.ts";

it("loses no run and repeats no effect while each kind of fault strikes real processes", {
  timeout: 420_000,
}, async () => {
  const services = ["gateway", "planner", "scheduler", "executor", "executor", "finalizer"];
  const { problems, tally } = await chaos({ services, runs: 30, rounds: 1, gapMs: 1_000 });

  expect(problems).toEqual([]);
  for (const met of ["effects", "completed", "children", "replans", "signals", "ticks", "deliveries"])
    expect(tally[met], met).toBeGreaterThan(0);
});
