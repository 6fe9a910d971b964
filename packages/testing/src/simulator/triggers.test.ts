import { expect, it } from "vitest";
import { simulate } from "./simulate.ts";

/** A tick's run gets an id of its own each time that it is started, as under an outside cron. */
function withoutRunIdsFromTicks({ runs, newId }) {
  const start = runs.start.bind(runs);
  runs.start = (key, ...rest) =>
    start(key.runId.startsWith("report-") ? { ...key, runId: newId() } : key, ...rest);
}

/** A claimed delivery is never due again. */
function withoutLeases({ store: { deliveries } }) {
  const { claim } = deliveries;
  deliveries.claim = (request) => claim({ ...request, until: Number.MAX_SAFE_INTEGER });
}

it.each([
  ["doubles a tick", withoutRunIdsFromTicks, /^Ticks: .* has none of its own/],
  ["loses a delivery", withoutLeases, /^Lost delivery/],
])("catches a runtime that %s", async (_, tamper, finding) => {
  for (let seed = 1; seed <= 100; seed++) {
    const { failures } = await simulate(seed, { tamper, triggers: true });
    if (!failures.some((failure) => finding.test(failure))) continue;
    expect((await simulate(seed, { triggers: true })).failures).toEqual([]);
    return;
  }
  expect.unreachable(`No seed gave ${finding}.`);
});
