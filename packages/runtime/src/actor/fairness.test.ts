import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { memoryBus } from "../../../../test/support/memory.ts";
import { sleep, systemClock } from "../ports/index.ts";
import { consumeFairly } from "./fairness.ts";
import { waitingTopic } from "./signals.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** A mailbox whose messages each take a minute. */
function setUp() {
  const clock = { ...systemClock, now: () => Date.now() };
  const bus = memoryBus(clock);
  let messages = 0;
  return {
    bus,
    post(workspaceId, count) {
      for (let index = 0; index < count; index++)
        bus.post("mailbox", { workspaceId, runId: `run${++messages}`, work: "step:", seq: 1, events: [] });
    },
    join(slots) {
      const [atWork, done] = [[], []];
      async function handle({ workspaceId, runId }) {
        atWork.push(workspaceId);
        await sleep(clock, 60_000);
        atWork.splice(atWork.indexOf(workspaceId), 1);
        done.push(runId);
      }
      return { atWork, done, ...consumeFairly({ bus, clock }, "mailbox", slots, handle) };
    },
  };
}

/** North fills four slots and has a backlog. South comes later, and the sweep says that it waits. */
async function contended(southern) {
  const stage = setUp();
  const instance = stage.join(4);
  stage.post("north", 20);
  stage.post("south", southern);
  await vi.advanceTimersByTimeAsync(2_000);
  stage.bus.signal(waitingTopic("mailbox"), "south");
  await vi.advanceTimersByTimeAsync(1_250);
  return { ...stage, instance };
}

it("takes no message for which it has no slot while one workspace is alone", async () => {
  const { bus, post, join } = setUp();
  const { atWork } = join(4);
  post("north", 20);
  bus.signal(waitingTopic("mailbox"), "north");
  await vi.advanceTimersByTimeAsync(5_250);
  expect([atWork.length, await bus.depth("mailbox")]).toEqual([4, 16]);
});

it("gives a workspace behind a backlog its half of the slots as they come free", async () => {
  const { instance } = await contended(10);
  await vi.advanceTimersByTimeAsync(60_000);
  expect(instance.atWork.toSorted()).toEqual(["north", "north", "south", "south"]);
});

it("leaves no slot idle for a workspace that needs less than its share, and does all work once", async () => {
  const { instance } = await contended(1);
  await vi.advanceTimersByTimeAsync(60_000);
  expect(instance.atWork.toSorted()).toEqual(["north", "north", "north", "south"]);
  await vi.advanceTimersByTimeAsync(5 * 60_000);
  expect([instance.done.length, new Set(instance.done).size]).toEqual([21, 21]);
});

it("lets a new instance have what it has read ahead", async () => {
  const { join } = await contended(10);
  const newcomer = join(4);
  await vi.advanceTimersByTimeAsync(3_000);
  expect(newcomer.atWork).toHaveLength(4);
});

it("hands it all back as soon as it drains, and starts nothing more", async () => {
  const { bus, instance } = await contended(10);
  const stopped = instance.stop();
  expect(await bus.depth("mailbox")).toBe(26);
  await vi.advanceTimersByTimeAsync(120_000);
  await stopped;
  expect(instance.done).toHaveLength(4);
});
