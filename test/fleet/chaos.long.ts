import { expect, it } from "vitest";
import { chaos } from "../chaos/chaos.ts";

it.skipIf(process.getuid?.() !== 0)(
  "keeps its promises on hosts with disks of their own, behind a pooler and with S3",
  { timeout: 600_000 },
  async () => {
    const services = ["gateway", "planner", "scheduler", "executor", "executor", "finalizer"];
    const { problems, tally } = await chaos({ services, runs: 42, rounds: 1, gapMs: 1_500, fleet: true });
    expect(problems).toEqual([]);
    for (const met of ["effects", "completed", "rebuilt", "objects"])
      expect(tally[met], met).toBeGreaterThan(0);
  },
);
