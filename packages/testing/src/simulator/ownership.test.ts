import { describe, expect, it } from "vitest";
import { UnavailableError } from "#runtime";
import { drain } from "./cluster.ts";
import { simulate } from "./simulate.ts";

/* One fault at a time, at a chosen moment, on the real services in simulated time. */

/** A run of one call. `onStart` is called as each of its attempts is committed, with the instance that holds it. */
async function play(name, args, { onStart, runs = ["one"], instances = 2, ...options } = {}) {
  const input = { agentId: "clerk", request: "Follow script-0." };
  // By then the schedulers have been in touch for long enough to judge others.
  const orders = runs.map((runId) => ({ workspaceId: "north", runId, input, atMs: 7_000 }));
  const workload = { orders, scripts: [[[{ name, arguments: args }]]], workspaces: {}, instances, slots: 64 };
  let stage;
  function direct(given) {
    stage = given;
    stage.witness.onEvent(({ type, data }) => {
      const holder = stage.cluster.instances.find(({ runtime }) => runtime.workerId === data.worker);
      if (type === "tool.started") onStart?.({ ...stage, holder, attempt: data.attempt });
    });
  }
  const { failures, histories, effects } = await simulate(1, { calm: true, workload, direct, ...options });
  const events = histories.find(([{ runId }]) => runId === runs[0]);
  const of = (type) => events.filter((event) => event.type === type);
  const [call, end] = [of("tool.finished")[0]?.data, of("run.finished")[0]?.data.result];
  return { failures, histories, effects, of, call, end, store: stage.world.store };
}

/** Acts on the first attempt, this long after its claim. At 1,600 ms its request has arrived for sure. */
const after = (ms, act) => (stage) => stage.attempt === 1 && stage.world.clock.after(ms, () => act(stage));
const kill = ({ holder }) => holder.process.end("is killed");
const SLOW = { ms: 3_000 };

describe("an attempt", () => {
  it("that runs for minutes on a healthy worker is never started again", async () => {
    const { failures, of, end, effects } = await play("send", { ms: 300_000, timeoutMs: 400_000 });
    expect([failures, of("tool.started").length, effects, end.outcome]).toEqual([[], 1, 1, "completed"]);
  });

  it("of a dead worker is taken over within ten seconds, by one of three schedulers and one of three executors", async () => {
    const { failures, of, end } = await play("lookup", SLOW, { instances: 3, onStart: after(0, kill) });
    const [first, second, ...more] = of("tool.started");
    expect([failures, of("attempt.expired").length, more, end.outcome]).toEqual([[], 1, [], "completed"]);
    expect(second.at - first.at).toBeLessThan(10_000);
  });

  it("is recovered although the store goes down in the middle of the recovery", async () => {
    const onStart = after(1_600, (stage) => {
      kill(stage);
      const { world } = stage;
      world.clock.after(4_000, () => (world.storeIsDownUntil = world.clock.now() + 60_000));
    });
    const { failures, call, effects, of } = await play("charge", SLOW, { onStart });
    expect([failures, call.verification, effects]).toEqual([[], "reconciled", 1]);
    expect(of("attempt.expired")[0].at - of("tool.started")[0].at).toBeGreaterThan(60_000);
  });

  it("is not taken from a healthy worker when the store comes back, though nobody could beat", async () => {
    const onStart = after(100, ({ world }) => (world.storeIsDownUntil = world.clock.now() + 30_000));
    const { failures, of, end } = await play("send", { ms: 50_000, timeoutMs: 60_000 }, { onStart });
    expect([failures, of("attempt.expired"), end.outcome]).toEqual([[], [], "completed"]);
  });

  it("outlasts a rolling restart of every service, and leaves no unknown effect", async () => {
    const onStart = after(100, ({ cluster }) => cluster.living().forEach((instance) => void drain(instance)));
    const { failures, of, end, effects } = await play("send", { ms: 8_000 }, { onStart });
    expect([failures, of("attempt.expired"), effects, end.outcome]).toEqual([[], [], 1, "completed"]);
    expect(new Set(of("model.requested").map(({ data }) => data.worker)).size).toBe(2);
  });

  it("has its result written again when that fails, and its tool not run again", async () => {
    let refusals = 0;
    function tamper({ store: { log } }) {
      const { commit } = log;
      log.commit = async (attempted) => {
        const isResult = attempted.appends[0].events[0].type === "tool.finished";
        if (isResult && ++refusals <= 5) throw new UnavailableError("The connection broke.");
        return commit(attempted);
      };
    }
    const { failures, of, call, effects } = await play("send", {}, { tamper });
    expect([failures, refusals, of("tool.started").length, effects, call.status]).toEqual([
      [],
      6,
      1,
      1,
      "ok",
    ]);
  });

  it("whose worker wakes too late has its result recorded, even after the run's end", async () => {
    const onStart = after(1_600, ({ holder }) => holder.process.freeze("on a signal", 60_000));
    const { failures, of, call } = await play("send", SLOW, { onStart });
    const late = of("effect.resolved").at(-1);
    expect([failures, call.status, late.data.by, late.data.outcome]).toEqual([
      [],
      "unknown",
      "late result",
      "done",
    ]);
    expect(late.seq).toBeGreaterThan(of("run.finished")[0].seq);
  });
});

describe("a worker that dies between an effect and its result", () => {
  it.each([
    ["upsert", "runs again under the same key", { status: "ok", attempt: 2 }],
    ["charge", "is reconciled", { status: "ok", verification: "reconciled" }],
    ["send", "is reported as unknown", { status: "unknown" }],
  ])("leaves one effect of %s, which %s", async (tool, _, result) => {
    const { failures, call, effects } = await play(tool, SLOW, { onStart: after(1_600, kill) });
    expect([failures, effects]).toEqual([[], 1]);
    expect(call).toMatchObject(result);
  });

  it("has a write run again only when its timeout has passed and it is still not found", async () => {
    const { failures, of, effects } = await play("charge", SLOW, {
      onStart: (stage) => stage.attempt === 1 && kill(stage),
    });
    const [first, again] = of("tool.started").filter(({ data }) => !data.reconciling);
    // An executor whose clock is behind the scheduler's asks once more.
    const trusted = of("effect.not_found").map(({ data }) => data.askAgainAt === undefined);
    expect([failures, effects, trusted.join()]).toEqual([
      [],
      1,
      expect.stringMatching(/^(false,){1,2}true$/),
    ]);
    expect(again.at - first.at).toBeGreaterThan(first.data.timeoutMs);
  });
});

describe("a message", () => {
  it("that arrives five times, at any time, does its work once", async () => {
    function tamper({ bus, clock }) {
      const { post } = bus;
      bus.post = (mailbox, message) =>
        [0, 0, 5, 500, 2_500].forEach((ms) => clock.after(ms, () => post(mailbox, message)));
    }
    const { failures, of, effects } = await play("send", SLOW, { tamper });
    expect([failures, of("model.requested").length, of("tool.started").length, effects]).toEqual([
      [],
      2,
      1,
      1,
    ]);
  });

  it("is not needed: a run ends although all that its commits post is lost", async () => {
    function tamper({ bus }) {
      const { post } = bus;
      bus.post = (mailbox, message) => message.events.length === 0 && post(mailbox, message);
    }
    const { failures, end, of } = await play("send", {}, { tamper });
    expect([failures, end.outcome]).toEqual([[], "completed"]);
    // Four hops, each of which waits for the sweep.
    expect(of("run.finished")[0].at - of("run.accepted")[0].at).toBeGreaterThan(8_000);
  });
});

describe("a run that keeps crashing its handler", () => {
  const poisoned = (isHit) => ({
    runs: ["poisoned", "bystander"],
    tamper({ store: { log } }) {
      const { commit } = log;
      log.commit = async (attempted) => {
        const [{ runId, events }] = attempted.appends;
        if (runId === "poisoned" && events.some(isHit)) throw new Error("A bug.");
        return commit(attempted);
      };
    },
  });
  const logged = (failures, words) => failures.filter((failure) => failure.includes(words)).length;
  const bystander = ({ histories }) =>
    histories.find(([{ runId }]) => runId === "bystander").at(-1).data.result.outcome;

  it("is stopped after five tries, with the cause in its result", async () => {
    const played = await play(
      "send",
      {},
      poisoned(({ type }) => type === "tool.started"),
    );
    expect(played.end).toMatchObject({
      stopReason: "internal_error",
      unresolved: [{ description: expect.stringContaining("A bug.") }],
    });
    expect([logged(played.failures, "a handler failed"), bystander(played)]).toEqual([5, "completed"]);
  });

  it("is set aside where even that fails, and is offered no more", async () => {
    const played = await play(
      "send",
      {},
      poisoned(({ seq }) => seq > 1),
    );
    const row = await played.store.log.row({ workspaceId: "north", runId: "poisoned" });
    expect(row.setAside).toContain("A bug.");
    expect([logged(played.failures, "a handler failed"), bystander(played)]).toEqual([5, "completed"]);
  });
});
