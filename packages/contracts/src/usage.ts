import { z } from "zod";
import { LabelName } from "./application.ts";
import { next } from "./pages.ts";

export const USAGE_GROUPS = ["day", "agent", "model", "user", "workspace"] as const;
export const MAX_USAGE_PAGE = 10_000;

const Group = z.union([z.enum(USAGE_GROUPS), z.templateLiteral(["label.", LabelName])]);

/** The refinement words the refusal, which the union would take from its first option alone. */
export const UsageGroup = z
  .string()
  .refine(
    (text): boolean => Group.safeParse(text).success,
    `give one of ${USAGE_GROUPS.join(", ")} or label.NAME`,
  )
  .pipe(Group);
export type UsageGroup = z.infer<typeof UsageGroup>;

const Day = z.iso.date("give a date such as 2030-01-31").refine((day) => day >= "1970", "give a later date");

export const UsageQuery = z.strictObject({
  groupBy: UsageGroup.optional().describe(
    "`day` (the default), `agent`, `model`, `user`, `label.NAME` or, for the operator, `workspace`.",
  ),
  from: Day.optional().describe("The first day, in UTC."),
  to: Day.optional().describe("The last day, in UTC."),
  evals: z.stringbool().optional().describe("With evals' runs, which are else left out."),
  after: z
    .string()
    .regex(/^[^\p{Cc}\p{Cs}]*$/u, "leave out control characters")
    .optional(),
});
export type UsageQuery = z.infer<typeof UsageQuery>;

export const UsageTotals = z.object({
  runs: z.int(),
  inputTokens: z.int(),
  outputTokens: z.int(),
  costUsd: z.number(),
});
export type UsageTotals = z.infer<typeof UsageTotals>;

/** It has the field that `groupBy` names, which is null for what erased users spent. */
export type UsageRow = UsageTotals & { [Group in UsageGroup]?: string | null };

export const UsagePage = z.strictObject({
  usage: z
    .array(UsageTotals.loose())
    .describe("Each has the field that `groupBy` names, which is null for what erased users spent."),
  next,
});
export type UsagePage = { usage: UsageRow[]; next?: string };

export function sumUsage(parts: readonly UsageTotals[]): UsageTotals {
  const sum = (field: keyof UsageTotals) => parts.reduce((total, part) => total + part[field], 0);
  return {
    runs: sum("runs"),
    inputTokens: sum("inputTokens"),
    outputTokens: sum("outputTokens"),
    costUsd: sum("costUsd"),
  };
}
