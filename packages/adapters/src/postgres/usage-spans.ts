import type { UsageFilter } from "#runtime";

const DAY_MS = 86_400_000;

/** What a row of `usage` can sum up, longest first, as Postgres's `date_trunc` names it. */
export const SPANS = ["month", "week", "day"] as const;
type Span = (typeof SPANS)[number];

/** Whole spans of one kind. Days are numbered from 1970. */
type Stretch = { span: Span; from: number; before: number };

const numberOf = (day: string) => Date.parse(day) / DAY_MS;

/** Covers a period with the longest spans that fit, so that a report reads few rows for each key. */
export function stretchesOf({ groupBy, from = "1970-01-01", to = "9999-12-31" }: UsageFilter): Stretch[] {
  return cover(groupBy === "day" ? ["day"] : SPANS, numberOf(from), numberOf(to) + 1);
}

function cover([span = "day", ...shorter]: readonly Span[], from: number, before: number): Stretch[] {
  if (span === "day") return [{ span, from, before }];
  let [first, last] = [from, before];
  while (!starts(span, first)) first++;
  while (!starts(span, last)) last--;
  if (first >= last) return cover(shorter, from, before);
  return [
    ...cover(shorter, from, first),
    { span, from: first, before: last },
    ...cover(shorter, last, before),
  ];
}

function starts(span: "month" | "week", day: number): boolean {
  const date = new Date(day * DAY_MS);
  return (span === "month" ? date.getUTCDate() : date.getUTCDay()) === 1;
}
