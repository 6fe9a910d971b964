import { setImmediate } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { fold } from "#state";
import { withoutFencing, withoutIntent, withoutOtherTurns, withoutSweep } from "./sabotage.fixture.ts";
import { describeFailure, simulate } from "./simulate.ts";

const SEEDS = 100;

async function* simulations(options) {
  for (let seed = 1; seed <= SEEDS; seed++) {
    yield await simulate(seed, options);
    await setImmediate();
  }
}

/** What an event shows to have happened, in more detail than its type. */
function situationOf({ type, data }) {
  if (type === "plan.committed") return data.reason ? "replan" : "plan";
  if (type === "validation.failed") return data.feedback ? "repair" : "final failure";
  if (type === "tool.started")
    return data.attempt > 1 && !data.reconciling ? `${data.effect} again` : data.effect;
  if (type === "tool.finished")
    return `call ${data.verification === "reconciled" ? "reconciled" : data.status}`;
  if (type === "run.finished") return data.result.stopReason;
  if (type === "message.received" && data.input) return "steering input";
  if (type === "lock.acquired") return `${data.id} lock`;
  if (type === "effect.resolved") return `resolved by ${data.by}`;
  if (type === "approval.decided") return `approval: ${data.decision}`;
  return type === "attempt.expired" ? data.reason : type;
}

describe(`${SEEDS} seeds`, () => {
  it("keep every promise, in all the situations that the simulator is there to reach", {
    timeout: 300_000,
  }, async () => {
    const failures = [];
    const met = new Set();
    for await (const simulation of simulations()) {
      if (simulation.failures.length > 0) failures.push(describeFailure(simulation));
      for (const event of simulation.histories.flat()) met.add(situationOf(event));
      for (const fault of Object.keys(simulation.faults)) met.add(fault);
    }

    expect(failures).toEqual([]);
    const wanted = [
      ["crash", "freeze", "kill", "pause", "drain", "partition", "outage", "lostReply", "lateCommit"],
      ["lostMessage", "repeatedMessage", "delayedMessage", "modelError", "silentOutside", "brokenConnection"],
      ["upgrade", "steering input", "providerOutage", "permit.acquired", "failed"],
      ["signal.delivered", "wait.expired", "resolved by late signal", "run.resumed", "child.resumed"],
      [
        "read again",
        "idempotent again",
        "write again",
        "call reconciled",
        "call unknown",
        "call interrupted",
      ],
      ["worker_silent", "timeout", "in_doubt", "aborted", "resolved by late result", "resolved by person"],
      ["approval: approve", "approval: deny", "approval: expired", "input.requested", "judgement.given"],
      ["validated", "cancelled", "deadline", "unknown_effect", "task_failed", "repair"],
      ["max_model_calls", "max_tool_calls", "max_tokens", "max_cost", "max_repairs"],
      [
        "replan",
        "task.stopping",
        "child.finished",
        "child.stopping",
        "folder lock",
        "slot lock",
        "conversation lock",
      ],
    ];
    expect(wanted.flat().filter((situation) => !met.has(situation))).toEqual([]);
  });
});

it("tells the same story for the same seed, and another for another", async () => {
  const story = async (seed) => {
    const lines = [];
    const { histories } = await simulate(seed, { trace: (line) => lines.push(line) });
    return { lines, histories };
  };
  const first = await story(7);
  expect(await story(8)).not.toEqual(first);
  expect(await story(7)).toEqual(first);
});

it("doesn't take a turn for unfinished because the clock that ended it ran ahead", async () => {
  expect((await simulate(24_644)).failures).toEqual([]);
});

it("resumes from a snapshot at any event to the state that a whole fold gives", async () => {
  const stored = (state) => JSON.parse(JSON.stringify(state));
  for (let seed = 1; seed <= 12; seed++) {
    for (const events of (await simulate(seed)).histories) {
      let folded;
      let resumed;
      for (const event of events) {
        folded = fold([event], folded);
        resumed = stored(fold([event], resumed));
        expect(resumed).toEqual(folded);
      }
    }
  }
});

describe("the simulator catches a runtime", () => {
  it.each([
    ["without fencing", withoutFencing, /^Invariant 3.*gets its result from attempt/],
    ["without the sweep", withoutSweep, /^Stuck run/],
    ["without the record of intent", withoutIntent, /^Repeated effect/],
    ["whose guards end with the turn", withoutOtherTurns, /^Repeated across turns/],
  ])("%s, and names the seed", async (_, tamper, finding) => {
    for await (const simulation of simulations({ tamper })) {
      if (!simulation.failures.some((failure) => finding.test(failure))) continue;
      expect(describeFailure(simulation)).toContain(`npm run simulate -- --seed ${simulation.seed}`);
      expect((await simulate(simulation.seed, { tamper })).failures).toEqual(simulation.failures);
      expect((await simulate(simulation.seed)).failures).toEqual([]);
      return;
    }
    expect.unreachable(`No seed gave ${finding}.`);
  });
});
