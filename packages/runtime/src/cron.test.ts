import { expect, it } from "vitest";
import { checkTiming, ticksAfter } from "./cron.ts";

/* In 2030 Berlin skips 02:00 to 03:00 on 31 March (01:00Z), and has that hour twice on 27 October (from 00:00Z). */
it.each([
  [
    "a skipped time, at the end of the gap",
    "30 2 * * *",
    "03-30T00:00",
    "03-30T01:30 03-31T01:00 04-01T00:30",
  ],
  ["a repeated time, once", "30 2 * * *", "10-26T00:00", "10-26T00:30 10-27T00:30 10-28T01:30"],
  ["a repeated time, not in the second pass", "30 2 * * *", "10-27T01:10", "10-28T01:30"],
  ["a list of times, each once", "30 2,14 * * *", "10-27T00:00", "10-27T00:30 10-27T13:30"],
  ["a list of times, none lost", "30 2,14 * * *", "03-31T00:00", "03-31T01:00 03-31T12:30"],
  ["an interval through the gap", "*/30 * * * *", "03-31T00:10", "03-31T00:30 03-31T01:00 03-31T01:30"],
  ["an interval through both passes", "0 * * * *", "10-26T23:30", "10-27T00:00 10-27T01:00 10-27T02:00"],
  ["an interval from the second pass", "*/30 * * * *", "10-27T01:10", "10-27T01:30 10-27T02:00"],
])("ticks in Berlin for %s", (_, cron, after, ticks) => {
  const wanted = ticks.split(" ").map((tick) => Date.parse(`2030-${tick}Z`));
  expect(
    ticksAfter({ cron, timezone: "Europe/Berlin" }, Date.parse(`2030-${after}Z`), wanted.length),
  ).toEqual(wanted);
});

it("counts in UTC by default, takes a leading field of seconds, and never returns the time that it is given", () => {
  const midnight = Date.UTC(2030, 0);
  expect(ticksAfter({ cron: "0 2 * * *" }, midnight, 1)).toEqual([midnight + 7_200_000]);
  for (const ms of [0, 1, 1999])
    expect(ticksAfter({ cron: "*/2 * * * * *" }, midnight + ms, 2)).toEqual([
      midnight + 2000,
      midnight + 4000,
    ]);
});

it.each([
  [{ cron: "" }, "give five fields"],
  [{ cron: "* * * *" }, "give five fields"],
  [{ cron: "0 0 0 1 1 * 2031" }, "give five fields"],
  [{ cron: "61 * * * *" }, "minute"],
  [{ cron: "2031-01-01T00:00:00" }, "give five fields"],
  [{ cron: "@reboot" }, "give five fields"],
  [{ cron: "0 0 30 2 *" }, "no such day ever comes"],
  [{ cron: "@daily", timezone: "Europe/Atlantis" }, '"timezone": "Europe/Atlantis" is unknown'],
  [{ cron: "@daily", timezone: "" }, '"timezone"'],
])("refuses %o", (timing, problem) => {
  expect(() => checkTiming(timing, Date.UTC(2030, 0))).toThrow(problem);
});
