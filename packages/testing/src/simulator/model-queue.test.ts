import { expect, it } from "vitest";
import { fold, waitsOf } from "#state";
import { simulate } from "./simulate.ts";

/* Waiting for a model, on the real services in simulated time. Its replies take up to 7 s. */

const orders = (count, workspaceId, atMs = (index) => index * 50, input = {}) =>
  Array.from({ length: count }, (_, index) => ({
    workspaceId,
    runId: `${workspaceId}${index}`,
    atMs: atMs(index),
    input: { agentId: "clerk", request: "Answer.", ...input },
  }));

async function run(workload, downForMs = 0) {
  let start = 0;
  const { failures, histories } = await simulate(1, {
    calm: true,
    workload: { scripts: [], workspaces: {}, slots: 256, instances: 2, ...workload },
    direct({ world }) {
      start = world.clock.now();
      world.providerIsDownUntil = start + downForMs;
    },
  });
  expect(failures).toEqual([]);
  const all = (type) =>
    histories
      .flat()
      .filter((event) => event.type === type)
      .map((event) => ({ ...event, ms: event.at - start }))
      .sort((a, b) => a.ms - b.ms);
  return { histories, all, results: all("run.finished").map(({ data }) => data.result) };
}

const runIds = (events) => events.map(({ runId }) => runId);

it("serves a workspace in its order, and gives another every other turn", async () => {
  const { all } = await run({
    modelLimits: { concurrency: 1 },
    orders: [...orders(60, "north"), ...orders(10, "south", (index) => 4_000 + index * 50)],
  });

  const served = runIds(all("permit.acquired"));
  // Messages overtake each other on the way to the queue.
  const north = served.filter((id) => id.startsWith("north")).map((id) => Number(id.slice(5)));
  expect(north.filter((number, place) => Math.abs(number - place) > 5)).toEqual([]);
  expect(served.indexOf("south9") - served.indexOf("south0")).toBeLessThanOrEqual(18);
  expect(served.indexOf("south9")).toBeLessThan(served.indexOf("north50"));
});

it("passes over runs that were cancelled in the queue, and loses no time on them", async () => {
  const cancelled = orders(40, "north", () => 500).map((order) => ({ ...order, cancelInMs: 300 }));
  const { all } = await run({
    modelLimits: { requestsPerMinute: 1 },
    orders: [...orders(1, "south"), ...cancelled, ...orders(1, "west", () => 2_000)],
  });

  expect(runIds(all("model.requested"))).toEqual(["south0", "west0"]);
  expect(all("model.requested")[1].ms).toBeLessThan(62_000);
});

it("probes a provider as one for all who wait, spends none of their budget, and lets them back in stages", async () => {
  const downForMs = 300_000;
  const waiting = orders(100, "north", (index) => index * 10, { budget: { maxModelCalls: 1 } });
  const { all, results, histories } = await run({ orders: waiting }, downForMs);

  const sentAt = all("model.requested").map(({ ms }) => ms);
  const between = (from, to) => sentAt.filter((ms) => ms >= from && ms < to).length;
  expect(between(10_000, downForMs)).toBeLessThan(25);
  const back = all("model.responded")[0].ms;
  expect(back).toBeLessThan(downForMs + 40_000);
  expect(all("permit.acquired").filter(({ ms }) => ms >= back - 20 && ms < back + 900).length).toBeLessThan(
    30,
  );
  expect(sentAt.at(-1)).toBeLessThan(back + 15_000);
  expect(new Set(results.map(({ outcome, usage }) => `${outcome} ${usage.modelCalls}`))).toEqual(
    new Set(["completed 1"]),
  );

  const history = histories.at(-1);
  const meanwhile = fold(history.slice(0, history.findIndex(({ type }) => type === "permit.requested") + 1));
  expect(waitsOf(meanwhile)).toEqual([
    { for: "retry", description: expect.stringContaining("turned requests away") },
  ]);
});

it("ends the wait for a provider at the run's deadline", async () => {
  const late = orders(5, "north").map((order) => ({ ...order, deadlineInMs: 20_000 }));
  const { results, all } = await run({ orders: late }, 100_000);

  expect(results.map(({ stopReason }) => stopReason)).toEqual(Array(5).fill("deadline"));
  expect(all("run.finished").at(-1).ms).toBeLessThan(21_000);
});
