import { z } from "zod";
import { omittable } from "./formats.ts";

const Count = z.int().nonnegative();

export const Budget = z.strictObject({
  maxModelCalls: Count.optional(),
  maxToolCalls: Count.optional(),
  maxTokens: Count.optional(),
  maxCostUsd: z.number().nonnegative().optional(),
  maxRepairs: Count.optional(),
});
export type Budget = z.infer<typeof Budget>;

export const BUDGET_LIMITS = Budget.keyof().options;

/** Ends every loop, for an agent that sets no limit of its own. */
export const DEFAULT_BUDGET = { maxModelCalls: 100, maxToolCalls: 300, maxRepairs: 3 } satisfies Budget;

/** Each limit at the lowest value that any of the budgets gives it. */
export function lowestBudget(...budgets: (Budget | undefined)[]): Budget {
  const lowest: Budget = {};
  for (const limit of BUDGET_LIMITS) {
    for (const budget of budgets) {
      const value = budget?.[limit];
      if (value !== undefined) lowest[limit] = Math.min(value, lowest[limit] ?? value);
    }
  }
  return lowest;
}

/** Input counts the tokens read from and written to a cache too, and output counts reasoning. */
export const TokenUsage = z.strictObject({
  inputTokens: Count,
  outputTokens: Count,
  cachedTokens: Count.optional(),
  cacheWriteTokens: omittable(Count),
  reasoningTokens: Count.optional(),
  /** Absent for a model without prices. */
  costUsd: z.number().optional(),
  /** The provider gave no count, so this is Surety's estimate. */
  estimated: z.boolean().optional(),
});
export type TokenUsage = z.infer<typeof TokenUsage>;

export const UsageSummary = z.strictObject({
  modelCalls: Count,
  toolCalls: Count,
  repairs: Count,
  inputTokens: Count,
  outputTokens: Count,
  cachedTokens: Count,
  cacheWriteTokens: omittable(Count),
  reasoningTokens: Count,
  costUsd: z.number(),
  estimated: z.boolean(),
});
export type UsageSummary = z.infer<typeof UsageSummary>;
