import { expect, it } from "vitest";
import { afterAwake, MAX_BLOCKED_MS } from "./clock.ts";

/** When a timeout of `ms` fires. `blocks` are the times from and until which no timer can run. */
function firesAt(ms, ...blocks) {
  let [now, next, fired] = [0];
  const after = (ms, callback) => void (next = { at: now + ms, callback });
  afterAwake({ now: () => now, after }, ms, () => (fired = now));
  while (fired === undefined) {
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
