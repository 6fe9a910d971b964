import { SuretyError } from "#base";
import {
  type Agent,
  BUDGET_LIMITS,
  type Budget,
  DEFAULT_BUDGET,
  lowestBudget,
  type StopReason,
  type UsageSummary,
} from "#contracts";
import type { RunState, Stop, TaskState } from "./run.ts";
import { activeTasks } from "./tasks.ts";

export type Limit = keyof Budget;

const LIMITS: Record<Limit, { reason: StopReason; unit: string; used(usage: UsageSummary): number }> = {
  maxModelCalls: { reason: "max_model_calls", unit: "model calls", used: (usage) => usage.modelCalls },
  maxToolCalls: { reason: "max_tool_calls", unit: "tool calls", used: (usage) => usage.toolCalls },
  maxTokens: {
    reason: "max_tokens",
    unit: "tokens",
    used: (usage) => usage.inputTokens + usage.outputTokens,
  },
  maxCostUsd: { reason: "max_cost", unit: "US dollars", used: (usage) => usage.costUsd },
  maxRepairs: { reason: "max_repairs", unit: "repairs", used: (usage) => usage.repairs },
};

/** What a model request draws on. */
export const REQUEST_LIMITS = ["maxModelCalls", "maxTokens", "maxCostUsd"] as const satisfies Limit[];

function less(budget: Budget, amountOf: (limit: Limit) => number): Budget {
  const rest: Budget = {};
  for (const limit of BUDGET_LIMITS) {
    if (budget[limit] !== undefined) rest[limit] = Math.max(0, budget[limit] - amountOf(limit));
  }
  return rest;
}

function unspentOf(budget: Budget, spent: UsageSummary): Budget {
  return less(budget, (limit) => LIMITS[limit].used(spent));
}

/** What requests in flight and children at work may yet spend: in the whole run, or in one task. */
function reserved(run: RunState, limit: Limit, taskId?: string): number {
  let total = 0;
  for (const call of run.calls) {
    if (!taskId || call.taskId === taskId) total += call.child?.slice?.[limit] ?? 0;
  }
  if (limit !== "maxTokens" && limit !== "maxCostUsd") return total;
  for (const { id, request } of activeTasks(run)) {
    if (!taskId || id === taskId)
      total += request?.reserved?.[limit === "maxTokens" ? "tokens" : "costUsd"] ?? 0;
  }
  return total;
}

/** What the task has left once all reservations come back unused. */
export function unspent(run: RunState, task: TaskState): Budget {
  return lowestBudget(unspentOf(run.input.budget, run.spent), unspentOf(task.spec?.budget ?? {}, task.spent));
}

/** What the task may spend now. Reserving before spending is what keeps parallel work from overshooting. */
export function available(run: RunState, task: TaskState): Budget {
  return lowestBudget(
    less(unspentOf(run.input.budget, run.spent), (limit) => reserved(run, limit)),
    less(unspentOf(task.spec?.budget ?? {}, task.spent), (limit) => reserved(run, limit, task.id)),
  );
}

/** How long work waits for what others have reserved. Most of it comes back, so that is no reason to stop. */
export const RESERVED_RETRY_MS = 500;

export function usedUp(budget: Budget, limits: readonly Limit[]): Limit | undefined {
  return limits.find((limit) => budget[limit] === 0);
}

/** The stop for a limit that is too low to go on. It is the task's alone where its own budget is the tighter. */
export function budgetStop(run: RunState, task: TaskState, limit: Limit): Stop & { ofTask: boolean } {
  const ownLeft = unspentOf(task.spec?.budget ?? {}, task.spent)[limit] ?? Infinity;
  const ofTask = ownLeft <= (unspentOf(run.input.budget, run.spent)[limit] ?? Infinity);
  const cap = (ofTask ? task.spec?.budget : run.input.budget)?.[limit];
  const { reason, unit } = LIMITS[limit];
  return { reason, ofTask, detail: `The ${ofTask ? "task" : "run"}'s budget of ${cap} ${unit} is used up.` };
}

/** A run's budget. Whoever asks can lower the agent's, and never raise it. */
export function budgetFor({ definition }: Agent, asked: Budget | undefined): Budget {
  return lowestBudget({ ...DEFAULT_BUDGET, ...definition.budget }, asked);
}

/** Without prices a cost cap could never be reached, which would be worse than having none. */
export function checkCostCap(agent: Agent, budgets: (Budget | undefined)[]): void {
  const unpriced = Object.values(agent.models).find((model) => !model.prices);
  if (!unpriced || budgets.every((budget) => budget?.maxCostUsd === undefined)) return;
  throw new SuretyError(
    "invalid_input",
    `maxCostUsd can't be enforced, because the model "${unpriced.id}" of agent "${agent.id}" has no prices. Give it prices, or cap maxTokens instead. The built-in agent takes them from SURETY_MODEL_PRICES.`,
    { field: "budget.maxCostUsd" },
  );
}

/** What a planned task can't start without. The root task starts regardless, and finds out at its first step. */
export function limitsOf({ spec }: TaskState): readonly Limit[] {
  if (!spec) return [];
  return spec.kind === "agent" ? REQUEST_LIMITS : ["maxToolCalls"];
}
