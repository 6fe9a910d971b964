import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { executorMailbox } from "#state";
import { memoryBus } from "../../../../test/support/memory.ts";
import { sleep, systemClock } from "../ports/index.ts";
import { takeMessages } from "./intake.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const fromCommit = (runId) => ({ workspaceId: "north", runId, work: "step:", seq: 1, events: [{ seq: 1 }] });

/** Worker `busy` has every slot taken by a message that came straight to it, and one from the mailbox waiting. */
async function setUp(late = fromCommit("late")) {
  const clock = { ...systemClock, now: () => Date.now() };
  const bus = memoryBus(clock);
  const handled = [];
  const join = (workerId) =>
    takeMessages({ bus, clock, workerId }, ["planner"], 3, async (_, { runId }) => {
      handled.push(`${workerId} ${runId}`);
      await sleep(clock, 5_000);
    });
  const busy = join("busy");
  for (const runId of ["a", "b", "c"]) bus.post("planner", fromCommit(runId), "busy");
  await vi.advanceTimersByTimeAsync(10);
  bus.post("planner", late);
  await vi.advanceTimersByTimeAsync(2_000);
  expect(handled.splice(0)).toEqual(["busy a", "busy b", "busy c"]);
  return { handled, join, busy };
}

it("keeps one place in the line for a message, however often it comes back", async () => {
  const { handled } = await setUp();
  await vi.advanceTimersByTimeAsync(20_000);
  expect(handled).toEqual(["busy late"]);
});

it("offers a waiting message to a process that has room", async () => {
  const { handled, join } = await setUp();
  join("idle");
  await vi.advanceTimersByTimeAsync(2_000);
  expect(handled).toEqual(["idle late"]);
});

it("hands on what waits as soon as it stops, while its own work goes on", async () => {
  const { handled, join, busy } = await setUp({ ...fromCommit("late"), events: [] });
  join("idle");
  void busy.stop();
  await vi.advanceTimersByTimeAsync(100);
  expect(handled).toEqual(["idle late"]);
});

it("works off a backlog in two mailboxes that share their slots, though every message must wait", async () => {
  const clock = { ...systemClock, now: () => Date.now() };
  const bus = memoryBus(clock);
  const mailboxes = [executorMailbox("default"), executorMailbox("default", "disk")];
  const handled = [];
  takeMessages({ bus, clock, workerId: "busy" }, mailboxes, 2, async (_, { runId }) => {
    handled.push(runId);
    await sleep(clock, 300);
  });
  for (let index = 0; index < 40; index++) bus.post(mailboxes[index % 2], fromCommit(`run${index}`));

  await vi.advanceTimersByTimeAsync(60_000);
  expect(new Set(handled).size).toBe(40);
  expect(handled.length).toBeLessThanOrEqual(80);
});
