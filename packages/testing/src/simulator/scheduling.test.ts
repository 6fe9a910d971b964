import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { simulate } from "./simulate.ts";

/* The scheduler's promises, on the real services in simulated time. */

const lookup = (ms) => ({ name: "lookup", arguments: { ms } });
const task = (id, ms, more) => ({ id, kind: "tool", tool: "lookup", arguments: { ms }, ...more });
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

function order(runId, input, { workspaceId = "north", atMs = 0 } = {}) {
  return { workspaceId, runId, atMs, input: { agentId: "clerk", request: "Follow script-0.", ...input } };
}

/** Each run's events, by its id. No invariant may break on the way. */
async function run(workload, { seed = 1, calm = true } = {}) {
  const whole = { scripts: [], workspaces: {}, slots: 64, ...workload };
  const { failures, histories } = await simulate(seed, { calm, workload: whole });
  expect(failures).toEqual([]);
  return Object.fromEntries(histories.map((events) => [events[0].runId, events]));
}

const resultOf = (events) => events.find(({ type }) => type === "run.finished").data.result;
const timeOf = (events, type, id) => events.find((event) => event.type === type && event.data.id === id).at;
const durationOf = (events) => events.at(-1).at - events[0].at;

describe("a random graph", () => {
  /** Scopes with a letter in common overlap. */
  const SCOPES = { ab: ["src"], a: ["src/api"], b: ["src/web/*.ts"], c: ["docs"], abc: ["**/*.md"] };
  const overlap = (first = "", second = "") => first.split("").some((letter) => second.includes(letter));

  const node = fc.record({
    after: fc.uniqueArray(fc.nat(11), { maxLength: 3 }),
    scope: fc.option(fc.constantFrom(...Object.keys(SCOPES)), { nil: undefined }),
    kind: fc.constantFrom("tool", "tool", "agent", "child", "failing"),
    ms: fc.nat(500),
  });

  function taskOf({ after, scope, kind, ms }, index) {
    const dependsOn = after.filter((other) => other < index).map((other) => `t${other}`);
    const common = { id: `t${index}`, dependsOn, writeScope: SCOPES[scope] };
    if (kind === "agent" || kind === "child")
      return {
        ...common,
        kind: "agent",
        goal: "Follow script-0.",
        agentId: kind === "child" ? "clerk" : undefined,
      };
    return { ...common, kind: "tool", tool: "upsert", arguments: { ms, refused: kind === "failing" } };
  }

  it("has no early start, no lock overlap and no overspend, with several schedulers and with faults", async () => {
    const cases = fc.record({
      nodes: fc.array(node, { minLength: 2, maxLength: 12, size: "max" }),
      concurrency: fc.integer({ min: 1, max: 5 }),
      spare: fc.nat(20),
      seed: fc.nat(),
      calm: fc.boolean(),
    });
    const property = fc.asyncProperty(cases, async ({ nodes, concurrency, spare, seed, calm }) => {
      const tasks = nodes.map(taskOf);
      const budget = { maxModelCalls: nodes.length + spare, maxToolCalls: nodes.length + spare };
      const workload = {
        instances: 3,
        agent: { planning: { concurrency, allowAgents: ["clerk"] } },
        scripts: [[[lookup(50), lookup(80)], [lookup(10)]]],
        orders: [order("graph", { agentId: "lead", plan: { tasks }, budget })],
      };
      const runs = await run(workload, { seed, calm });

      const running = new Set();
      const succeeded = new Set();
      for (const { type, data } of runs.graph) {
        const index = tasks.findIndex(({ id }) => id === data.taskId);
        if (index >= 0 && type === "task.started") {
          expect(tasks[index].dependsOn.filter((id) => !succeeded.has(id))).toEqual([]);
          expect([...running].filter((other) => overlap(nodes[other].scope, nodes[index].scope))).toEqual([]);
          expect(running.add(index).size).toBeLessThanOrEqual(concurrency);
        }
        if (type === "task.finished") running.delete(index);
        if (type === "task.finished" && data.status === "succeeded") succeeded.add(data.taskId);
      }
      const events = Object.values(runs).flat();
      const asked = events.filter(({ type }) => type === "model.requested");
      const called = events.filter(({ type, data }) => type === "tool.started" && data.attempt === 1);
      const ofRuntime = events.filter(
        ({ type, data }) => type === "tool.requested" && data.origin === "runtime",
      );
      const inOutage = events.filter(({ type, data }) => type === "model.failed" && data.outage);
      expect(asked.length - inOutage.length).toBeLessThanOrEqual(budget.maxModelCalls);
      expect(called.length - ofRuntime.length).toBeLessThanOrEqual(budget.maxToolCalls);

      // Without a stop, all that could start has.
      if (runs.graph.some(({ type }) => type === "run.stopping")) return;
      const started = runs.graph.flatMap(({ type, data }) => (type === "task.started" ? data.taskId : []));
      for (const { id, dependsOn } of tasks)
        expect(started.includes(id)).toBe(dependsOn.every((other) => succeeded.has(other)));
    });
    await fc.assert(property, { numRuns: 40, seed: 1 });
  });
});

it("keeps exactly 20 of 100 independent tasks at work, at a concurrency of 20", async () => {
  const plan = { tasks: times(100, (index) => task(`t${index}`, 1_000)) };
  const { wide } = await run({ agent: { planning: { concurrency: 20 } }, orders: [order("wide", { plan })] });

  let running = -1;
  const levels = wide.map(
    ({ type }) => (running += Number(type === "task.started") - Number(type === "task.finished")),
  );
  expect(Math.max(...levels)).toBe(20);
  expect(resultOf(wide).outcome).toBe("completed");
});

describe("runs in one folder", () => {
  const scripts = [[[{ name: "edit", arguments: { ms: 3_000 } }]]];
  const writer = (runId, writeScope, atMs) =>
    order(runId, { agentId: "lead", contract: { writeScope } }, { atMs });
  const heldFrom = (events) => timeOf(events, "lock.acquired", "folder");

  it("work side by side when their scopes are apart", async () => {
    const { src, docs } = await run({
      scripts,
      orders: [writer("src", ["src"], 0), writer("docs", ["docs"], 0)],
    });
    expect(heldFrom(docs)).toBeLessThan(src.at(-1).at - 1_000);
    expect(heldFrom(src)).toBeLessThan(docs.at(-1).at - 1_000);
  });

  it.each([1, 2, 3, 4, 5])(
    "don't deadlock over a ring of scopes, under the faults of seed %i",
    async (seed) => {
      const ring = times(4, (index) => writer(`ring${index}`, [`part${index}`, `part${(index + 1) % 4}`], 0));
      const runs = await run(
        { scripts, orders: ring, workspaces: { north: { concurrency: 3 } } },
        { seed, calm: false },
      );
      expect(
        Object.values(runs).filter((events) => events.some(({ type }) => type === "run.finished")),
      ).toHaveLength(4);
    },
  );

  it("don't starve one that needs the whole folder, though some part of it is always in use", async () => {
    const stream = times(10, (index) => writer(`part${index}`, [`part${index}`], index * 2_000));
    const runs = await run({ scripts, orders: [...stream, writer("whole", ["**"], 2_900)] });
    const later = times(7, (index) => heldFrom(runs[`part${index + 3}`]));
    expect(heldFrom(runs.whole)).toBeLessThan(Math.min(...later));
  });
});

it("lets a workspace's runs in one by one, in their order, when its concurrency is one", async () => {
  const orders = times(4, (index) =>
    order(`run${index}`, { plan: { tasks: [task("only", 3_000)] } }, { atMs: index * 600 }),
  );
  const runs = Object.values(await run({ orders, workspaces: { north: { concurrency: 1 } } }));
  const gaps = runs
    .slice(1)
    .map(
      (events, index) =>
        timeOf(events, "lock.acquired", "slot") - timeOf(runs[index], "lock.acquired", "slot"),
    );
  expect(Math.min(...gaps)).toBeGreaterThan(2_500);
});

describe("workspaces", () => {
  const flood = (workspaceId, count, atMs) =>
    times(count, (index) =>
      order(
        `${workspaceId}${index}`,
        { plan: { tasks: times(8, (id) => task(`t${id}`, 2_000)) } },
        { workspaceId, atMs },
      ),
    );

  it.each([1, 2])("don't wait behind another's backlog, with %i executors", async (instances) => {
    const steps = times(5, (index) =>
      task(`t${index}`, 100, { dependsOn: index > 0 ? [`t${index - 1}`] : [] }),
    );
    const small = order("small", { plan: { tasks: steps } }, { workspaceId: "south", atMs: 3_000 });
    const runs = await run({ instances, slots: 4 / instances, orders: [...flood("north", 15, 0), small] });

    // The backlog is a minute of work. In its turn, the small run's first call alone would wait for all of it.
    expect(Math.max(...Object.values(runs).map(durationOf))).toBeGreaterThan(60_000);
    expect(durationOf(runs.small)).toBeLessThan(20_000);
  });

  it("get equal shares while both have work, whoever came first and has more", async () => {
    const runs = await run({
      instances: 1,
      slots: 4,
      orders: [...flood("north", 12, 0), ...flood("south", 4, 3_000)],
    });
    const starts = Object.values(runs)
      .flat()
      .filter(({ type }) => type === "tool.started");
    const southern = starts.flatMap(({ workspaceId, at }) => (workspaceId === "south" ? at : []));
    const meanwhile = starts.filter(({ at }) => at >= Math.min(...southern) && at <= Math.max(...southern));

    expect(Math.min(...southern) - runs.south0[0].at).toBeLessThan(8_000);
    expect(southern.length / meanwhile.length).toBeGreaterThan(0.4);
    expect(southern.length / meanwhile.length).toBeLessThan(0.6);
  });
});
