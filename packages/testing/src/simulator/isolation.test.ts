import { describe, expect, it } from "vitest";
import { simulate } from "./simulate.ts";

/* What one call's code, or one lost message, can cost the others. Real services, in simulated time. */

const call = (name, args = {}) => ({ name, arguments: args });
/** `count` runs that each make this one call. The first comes at `atMs`, once the schedulers are steady. */
const runsOf = (name, args, { count = 1, atMs = 7_000, everyMs = 0 } = {}) =>
  Array.from({ length: count }, (_, n) => ({ steps: [[call(name, args)]], atMs: atMs + n * everyMs }));

/** `onStart` is called with the process that has just claimed the first attempt of all. */
async function play(runs, { onStart, instances = 1, tamper } = {}) {
  const orders = runs.map(({ atMs }, n) => ({
    workspaceId: "north",
    runId: `run-${n}`,
    input: { agentId: "clerk", request: `Follow script-${n}.` },
    atMs,
  }));
  const workload = { orders, scripts: runs.map(({ steps }) => steps), workspaces: {}, instances, slots: 64 };
  let starts = 0;
  const direct = ({ witness, cluster, world }) =>
    witness.onEvent(({ type, data }) => {
      if (type !== "tool.started" || starts++ > 0) return;
      const { process } = cluster.instances.find(({ runtime }) => runtime.workerId === data.worker);
      world.clock.after(100, () => onStart?.(process));
    });
  const { failures, histories } = await simulate(1, { calm: true, workload, direct, tamper });
  const of = (type) => histories.flat().filter((event) => event.type === type);
  const resultsOf = (tool) =>
    histories
      .filter((events) => events.some(({ data }) => data.tool === tool))
      .map((events) => events.find(({ type }) => type === "tool.finished").data);
  return {
    failures,
    of,
    resultsOf,
    statusesOf: (tool) => new Set(resultsOf(tool).map(({ status }) => status)),
  };
}

describe("a blocked event loop", () => {
  it.each([60_000, 2_000])("costs no attempt, with a timeout of %i ms", async (timeoutMs) => {
    const writes = runsOf("send", { ms: 1_000, timeoutMs });
    const { failures, of, statusesOf } = await play(writes, {
      instances: 2,
      onStart: (own) => own.block(8_000),
    });
    expect([failures, of("attempt.expired"), statusesOf("send")]).toEqual([[], [], new Set(["ok"])]);
  });

  it("is taken over when it lasts", async () => {
    const reads = runsOf("lookup", { ms: 1_000, timeoutMs: 600_000 });
    const { of, statusesOf } = await play(reads, { instances: 2, onStart: (own) => own.block(120_000) });
    const [first, second] = of("tool.started");
    expect([second.at - first.at < 40_000, statusesOf("lookup")]).toEqual([true, new Set(["ok"])]);
  });
});

describe("a read that ends its process each time", () => {
  const deadly = runsOf("probe", { ms: 1_000, exits: true });

  it("costs the reads beside it one try, and later writes nothing", async () => {
    const reads = runsOf("lookup", { ms: 2_000 }, { count: 5 });
    const writes = runsOf("send", { ms: 1_500 }, { count: 60, atMs: 10_000, everyMs: 700 });
    const { failures, resultsOf, statusesOf } = await play([...deadly, ...reads, ...writes]);
    expect([failures, statusesOf("send")]).toEqual([[], new Set(["ok"])]);
    expect(resultsOf("lookup")).toMatchObject(reads.map(() => ({ status: "ok", attempt: 2 })));
    expect(resultsOf("probe")[0].observation).toContain('the tool "probe" is suspected');
  });

  it("is told from harmless calls of the same tool", async () => {
    const { resultsOf } = await play([...deadly, ...runsOf("probe", { ms: 2_000 }, { count: 5 })]);
    expect(resultsOf("probe").filter(({ status }) => status === "ok")).toHaveLength(5);
  });

  it("stays apart when its model calls it again", async () => {
    const twice = { ...deadly[0], steps: [...deadly[0].steps, ...deadly[0].steps] };
    const writes = runsOf("send", { ms: 1_500 }, { count: 60, atMs: 10_000, everyMs: 1_000 });
    expect((await play([twice, ...writes])).statusesOf("send")).toEqual(new Set(["ok"]));
  });
});

describe("a retry that waits for an empty executor", () => {
  const onStart = (own) => own.end("is killed");
  const read = runsOf("lookup", { ms: 1_000 });

  it("holds up no other work behind a slow call", async () => {
    const slow = runsOf("send", { ms: 200_000, timeoutMs: 300_000 }, { atMs: 9_500 });
    const { of } = await play([...read, ...slow, ...runsOf("upsert", {}, { atMs: 60_000 })], { onStart });
    const [requested, started] = ["tool.requested", "tool.started"].map((type) =>
      of(type).find(({ runId }) => runId === "run-2"),
    );
    expect(started.at - requested.at).toBeLessThan(1_000);
  });

  it("is not starved by a stream of slow calls", async () => {
    const stream = runsOf("send", { ms: 8_000 }, { count: 40, atMs: 8_000, everyMs: 3_000 });
    const { of } = await play([...read, ...stream], { onStart });
    const [first, second] = of("tool.started").filter(({ runId }) => runId === "run-0");
    expect(second.at - first.at).toBeLessThan(60_000);
  });
});

it.each([
  ["a tool's", "tool.finished", "attempt.expired"],
  ["a model's", "model.responded", "model.failed"],
])("gives up %s claim at once when its result can't be recorded", async (_, result, ending) => {
  let thrownAt;
  function tamper({ store: { log }, clock }) {
    const { commit } = log;
    log.commit = async (attempted) => {
      if (thrownAt || attempted.appends[0].events[0].type !== result) return commit(attempted);
      thrownAt = clock.now();
      throw new Error("A bug.");
    };
  }
  const { of, statusesOf } = await play(runsOf("lookup", { timeoutMs: 600_000 }), { tamper });
  expect([of(ending)[0].at - thrownAt < 1_000, statusesOf("lookup")]).toEqual([true, new Set(["ok"])]);
});

it("posts a lost message again while the rest of its run is busy", async () => {
  let lost = 0;
  function tamper({ bus }) {
    const { post } = bus;
    bus.post = (mailbox, message) => (message.work === "call:c1" && lost++ === 0) || post(mailbox, message);
  }
  const calls = Array.from({ length: 9 }, (_, n) => call("lookup", { ms: n * 1_000 }));
  const { of } = await play([{ steps: [calls], atMs: 7_000 }], { tamper });
  const started = of("tool.started").find(({ data }) => data.callId === "c1");
  expect([lost > 1, started.at - of("tool.requested")[0].at < 3_500]).toEqual([true, true]);
});
