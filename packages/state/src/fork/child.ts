import { event, type NewEvent, type RunResult } from "#contracts";
import type { RunState } from "../run.ts";

/** A child in a recorded fork can prove nothing, but its parent goes on as the original's did. */
export function outcomeForParent({ outcome, stopReason }: RunResult): RunResult["outcome"] {
  return stopReason === "recorded_only" ? "completed" : outcome;
}

/** A gap in the record or the stubs stops the parent too: its model must not work around it as if the child had failed. */
export function stopAtGap({ runId, stopping }: RunState, parent: RunState): NewEvent[] {
  if ((stopping?.reason !== "no_recorded_answer" && stopping?.reason !== "no_stub") || parent.stopping)
    return [];
  return [
    event("run.stopping", { reason: stopping.reason, detail: `In child ${runId}: ${stopping.detail}` }),
  ];
}
