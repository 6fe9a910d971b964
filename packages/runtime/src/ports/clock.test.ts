import { expect, it } from "vitest";
import { afterAwake, MAX_BLOCKED_MS } from "./clock.ts";

/** When a timeout of `ms` fires. `blocks` are the times from and until which no timer can run. */
function firesAt(ms, ...blocks) {
  let [now, fired] = [0];
  const timers = new Set();
  function after(ms, callback) {
    const timer = { at: now + ms, callback };
    timers.add(timer);
    return () => timers.delete(timer);
  }
  afterAwake({ now: () => now, after }, ms, () => (fired = now));
  while (timers.size > 0) {
    const [next] = [...timers].sort((a, b) => a.at - b.at);
    timers.delete(next);
    now = blocks.find(([from, until]) => from <= next.at && next.at < until)?.[1] ?? next.at;
    next.callback();
  }
  return fired;
}

it("fires on time in a process that runs", () => {
  expect([firesAt(0), firesAt(300), firesAt(2_500)]).toEqual([0, 300, 2_500]);
});

it("leaves out the time of a block", () => {
  expect([firesAt(5_000, [1_001, 9_000]), firesAt(300, [1, 8_000])]).toEqual([13_000, 8_300]);
});

it("fires at once after a block that is too long", () => {
  expect(firesAt(5_000, [1, 2 * MAX_BLOCKED_MS])).toBe(2 * MAX_BLOCKED_MS);
});
