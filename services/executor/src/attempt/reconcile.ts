import { isRecord } from "#base";
import { event, isPending, type ToolResult } from "#contracts";
import { finishCall, isHard, unknownEffect } from "#state";
import { allowanceFor } from "./allowance.ts";
import { toolContext } from "./context.ts";
import type { Job } from "./job.ts";
import { limitAttempt } from "./limit.ts";
import { type Attempt, expire, type Stage, startWait, whileHeld } from "./perform.ts";
import { resultOf } from "./result.ts";

/** For clocks that differ, and for a request that left just before the timeout. */
const LANDING_MARGIN_MS = 2_000;

/** Asks the outside world whether the interrupted attempt took effect. */
export async function performReconciliation(
  job: Job,
  attempt: Attempt,
  { signal, settle }: Stage,
): Promise<void> {
  const { tool, args, call, executor } = job;
  const { clock } = executor.runtime;
  const askedAt = clock.now();
  const limit = limitAttempt(job, attempt, signal);
  const { context, artifacts } = toolContext(job, attempt, limit.signal);
  const allowance = allowanceFor(tool, context);
  const ending = await limit.within(limit.run(() => tool.reconcile?.(args, allowance.context)));
  const answer = ending && "value" in ending && isRecord(ending.value) ? ending.value : {};
  const pending = isPending(answer) ? answer : undefined;
  // The attempt's limit also holds for the hooks that see the result.
  const found = answer.status === "done" && (await resultOf(job, context, { value: answer.output }, true));
  limit.release();
  if (!ending || "error" in ending) return settle(expire(job, attempt, "in_doubt", ending?.error));

  // The work is under way. A run that was cancelled can't wait for it, so there it stays unknown.
  if (pending && !isHard(job.run.stopping?.reason)) return settle(startWait(job, attempt, pending));
  if (answer.status === "not_done") {
    // Until the first attempt's timeout has passed, its request may still be on its way.
    const trustedFrom = (call.intent?.landsBy ?? Infinity) + LANDING_MARGIN_MS;
    const askAgainAt = askedAt < trustedFrom ? trustedFrom : undefined;
    const notFound = event("effect.not_found", { callId: call.callId, attempt: attempt.number, askAgainAt });
    return settle(whileHeld(job, attempt, { events: [notFound] }));
  }
  // The effect is there, whatever status its description carries.
  const result: ToolResult = found
    ? { ...allowance.noted(found), status: "ok", verification: "reconciled" }
    : unknownEffect(call);
  return settle(whileHeld(job, attempt, { events: [finishCall(call, result, attempt.number)], artifacts }));
}
