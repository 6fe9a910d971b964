import { BUDGET_LIMITS, type Budget, type RunEvent, type UsageSummary } from "#contracts";
import type { RunState } from "../run.ts";
import { findCall, findTask } from "../tasks.ts";
import type { Rule } from "./rule.ts";

/** A process decides by its own clock, a moment before the event gets its time. */
const CLOCK_MARGIN_MS = 1_000;
/** Allows for rounding in sums of dollars. */
const ROUNDING = 1e-9;

export function spentOf(usage: UsageSummary): Required<Budget> {
  return {
    maxModelCalls: usage.modelCalls,
    maxToolCalls: usage.toolCalls,
    maxTokens: usage.inputTokens + usage.outputTokens,
    maxCostUsd: usage.costUsd,
    maxRepairs: usage.repairs,
  };
}

/** Work that begins, and what it adds to the budget's commitments. A call was charged when it was requested. */
type Start = { name: string; taskId: string; isCheck: boolean; draws: Budget };

function startOf({ type, data }: RunEvent, run: RunState): Start | undefined {
  if (type === "model.requested") {
    const { request, taskId, purpose, reserved = { tokens: 0, costUsd: 0 } } = data;
    const draws = { maxModelCalls: 1, maxTokens: reserved.tokens, maxCostUsd: reserved.costUsd };
    return { name: `Request ${request}`, taskId, isCheck: purpose === "judge", draws };
  }
  if (type === "validation.failed" && data.feedback !== undefined)
    return { name: "A repair", taskId: data.taskId, isCheck: false, draws: { maxRepairs: 1 } };
  if (type !== "child.started" && (type !== "tool.started" || data.reconciling)) return undefined;
  const call = findCall(run, data.callId);
  if (!call) return undefined;
  const isCheck = call.origin === "check" || call.origin === "runtime";
  const draws = type === "child.started" ? data.budget : { maxToolCalls: 0 };
  return { name: `Call ${call.callId}`, taskId: call.taskId, isCheck, draws };
}

/** What is spent, and what requests in flight and children at work may still spend. */
function committed(run: RunState, limit: keyof Budget): number {
  let total = spentOf(run.spent)[limit];
  for (const { child } of run.calls) total += child?.slice?.[limit] ?? 0;
  if (limit !== "maxTokens" && limit !== "maxCostUsd") return total;
  for (const { request } of run.tasks)
    if (request?.purpose !== "judge")
      total += request?.reserved?.[limit === "maxTokens" ? "tokens" : "costUsd"] ?? 0;
  return total;
}

export const nothingStartsAfterAStop: Rule = () =>
  function* (event, run) {
    const start = startOf(event, run);
    if (!start) return;
    const { name, taskId, isCheck, draws } = start;
    const task = findTask(run, taskId);
    const { reason } = run.stopping ?? task?.stopping ?? {};
    const isLastRound = isCheck && !task?.spec && reason !== "cancelled" && reason !== "deadline";
    if (reason && !isLastRound) yield `${name} starts after the stop (${reason}).`;

    const isPerformed = event.type === "model.requested" || event.type === "tool.started";
    const lateMs = event.at - (run.input.deadline ?? Infinity);
    if (isPerformed && lateMs > CLOCK_MARGIN_MS) yield `${name} starts ${lateMs} ms after the deadline.`;

    for (const limit of isCheck ? [] : BUDGET_LIMITS) {
      const [drawn, cap, ownCap] = [draws[limit], run.input.budget[limit], task?.spec?.budget?.[limit]];
      if (drawn === undefined) continue;
      if (cap !== undefined && committed(run, limit) + drawn > cap + ROUNDING)
        yield `${name} takes the run past its ${limit} of ${cap}.`;
      if (task && ownCap !== undefined && spentOf(task.spent)[limit] + drawn > ownCap + ROUNDING)
        yield `${name} takes task ${taskId} past its ${limit} of ${ownCap}.`;
    }
  };
