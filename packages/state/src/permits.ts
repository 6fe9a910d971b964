import type { RunState, TaskState } from "./run.ts";
import { stopOf } from "./stopping.ts";
import { activeTasks } from "./tasks.ts";

/** The tasks that wait for their turn in a model's queue. A stop ends that wait. */
export function queuedForModel(run: RunState): TaskState[] {
  return activeTasks(run).filter((task) => task.permit?.held === false && !stopOf(run, task));
}

/** The run's places in models' queues, by permit. One that is not listed here counts for nothing. */
export function permitsOf(run: RunState): Record<string, "queued" | "held"> | undefined {
  const permits = activeTasks(run).flatMap((task) => {
    const { permit, request } = task;
    if (request?.permit) return [[request.permit, "held"] as const];
    return permit && !stopOf(run, task) ? [[permit.id, permit.held ? "held" : "queued"] as const] : [];
  });
  return permits.length > 0 && !run.result ? Object.fromEntries(permits) : undefined;
}
