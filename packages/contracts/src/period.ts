import { z } from "zod";
import { deadlineMs } from "./input.ts";

const DAY_MS = 86_400_000;
const Day = z.iso.date();
const DayOrTime = Day.or(z.iso.datetime({ offset: true }));

/** A query's date, ISO 8601 time or epoch time, in epoch milliseconds. NaN for any other text. */
export function momentMs(text: string): number {
  if (/^\d{1,15}$/.test(text)) return deadlineMs(Number(text));
  return DayOrTime.safeParse(text).success ? Date.parse(text) : NaN;
}

/** `fromMs` is in the period, and `toMs` is not. A date as its end includes that day. */
export function periodOf({ from, to }: { from?: string; to?: string }): { fromMs?: number; toMs?: number } {
  return {
    fromMs: from === undefined ? undefined : momentMs(from),
    toMs: to === undefined ? undefined : momentMs(to) + (Day.safeParse(to).success ? DAY_MS : 0),
  };
}
