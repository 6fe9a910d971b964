import { Cron } from "croner";
import { messageOf, SuretyError } from "#base";
import type { ScheduleDefinition } from "#contracts";

type Timing = Pick<ScheduleDefinition, "cron" | "timezone">;

/**
 * The ticks after a time, in epoch milliseconds. As in Vixie cron, a time of day ticks once on the days when
 * daylight saving time changes, and an interval keeps to real time.
 */
export function ticksAfter({ cron, timezone = "UTC" }: Timing, after: number, count: number): number[] {
  return new Cron(cron, { timezone, mode: "5-or-6-parts", fixedTimeRule: "no-wildcard" })
    .nextRuns(count, new Date(after))
    .map((tick) => tick.getTime());
}

/** Throws unless the expression and the zone are valid, and a tick will come. `what` names it in the message. */
export function checkTiming(timing: Timing, now: number, what = "schedule"): void {
  const invalid = (field: keyof Timing, problem: string) =>
    new SuretyError("invalid_input", `Invalid ${what}: "${field}": ${problem}.`);
  try {
    new Intl.DateTimeFormat("en", { timeZone: timing.timezone });
  } catch {
    throw invalid(
      "timezone",
      `${JSON.stringify(timing.timezone)} is unknown; give one such as Europe/Berlin`,
    );
  }
  const advice = 'give five fields, such as "0 2 * * *", or six with seconds first';
  // The library would take this for a date.
  if (timing.cron.includes(":") || !timing.cron.trim()) throw invalid("cron", advice);
  let ticks: number[];
  try {
    ticks = ticksAfter(timing, now, 1);
  } catch (error) {
    throw invalid("cron", `${messageOf(error).replace(/^Cron\w*: |\.$/g, "")}; ${advice}`);
  }
  if (ticks.length === 0) throw invalid("cron", "no such day ever comes; check its day and month");
}
