import { brief } from "#base";
import { event, type ValidationResult } from "#contracts";
import type { Decision } from "#runtime";
import { isHard, type RunState, type TaskState } from "#state";

/** Ends a planned task that has nothing open any more. */
export function settleTask(run: RunState, task: TaskState): Decision {
  return { events: [event("task.finished", { taskId: task.id, ...endOf(run, task) })] };
}

function endOf(run: RunState, { conclusion, stopping }: TaskState) {
  if (stopping)
    return { status: isHard(stopping.reason) ? "cancelled" : "failed", detail: stopping.detail } as const;
  if (!conclusion) return { status: "cancelled", detail: run.stopping?.detail } as const;
  if (conclusion.passed) return { status: "succeeded" } as const;
  return { status: "failed", detail: describeFailures(conclusion.results) } as const;
}

export function describeFailures(results: readonly ValidationResult[]): string {
  const failures = results.filter(({ status }) => status === "failed");
  return brief(
    `Failed: ${failures.map(({ clauseId, detail }) => `${clauseId} (${detail})`).join("; ")}.`,
    1_000,
  );
}
