import type { ToolResult } from "#contracts";
import { type Decision, UnavailableError } from "#runtime";
import {
  type Call,
  finishCall,
  isInDoubt,
  isOwnWork,
  isSuspect,
  stopOfCall,
  suspicionOf,
  unknownEffect,
} from "#state";
import { claim } from "../attempt/claim.ts";
import { askUserCode, type ResolvedCall } from "../attempt/job.ts";

const MAX_RUNS = 5;
const MAX_FAILED_RECONCILES = 5;

export type Recovery = "run_again" | "reconcile" | ToolResult;

/** What follows an attempt that gave no result. Nothing here runs a write again unless it is proved not done. */
export function recoveryOf(
  call: Call,
  { canReconcile, stopped }: { canReconcile: boolean; stopped: boolean },
): Recovery {
  const { intent, lost, notDone, runs, retries = 0 } = call;
  // A check leaves nothing that counts, so a confined one can start over.
  const isHarmless = intent?.effect !== "write" || notDone || (intent.confined && !isOwnWork(call));
  if (isHarmless && !stopped && runs - retries < MAX_RUNS && !isSuspect(call)) return "run_again";

  const mayReconcile = canReconcile && (lost?.failedReconciles ?? 0) < MAX_FAILED_RECONCILES;
  return isInDoubt(call) && mayReconcile ? "reconcile" : givenUp(call);
}

function givenUp(call: Call): ToolResult {
  if (isInDoubt(call)) return unknownEffect(call);
  const { intent, runs } = call;
  const observation =
    intent?.confined && intent.effect === "write"
      ? "This call was interrupted, and may have done part of its work. Look at the folder before you go on."
      : `This call was interrupted ${runs} times, and took no effect.`;
  return { status: "interrupted", observation: observation + suspicionOf(call) };
}

export async function recover(resolved: ResolvedCall): Promise<Decision> {
  const { run, call, tool } = resolved;
  const recovery = recoveryOf(call, {
    canReconcile: tool.reconcile !== undefined,
    stopped: stopOfCall(run, call) !== undefined,
  });
  if (typeof recovery !== "string") return { events: [finishCall(call, recovery)] };

  const given = call.intent?.arguments;
  try {
    const args = await askUserCode(resolved, "its schema", () =>
      tool.input.parseAsync(structuredClone(given)),
    );
    return await claim({ ...resolved, given, args }, { reconciling: recovery === "reconcile" });
  } catch (error) {
    if (error instanceof UnavailableError) throw error;
    // A schema may refuse what it once took, as with "the order is not yet refunded".
    return { events: [finishCall(call, givenUp(call))] };
  }
}
