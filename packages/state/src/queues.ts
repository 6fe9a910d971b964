import type { RunState, TaskQueues, TaskState } from "./run.ts";
import { dependentsOf, isSettled, plannedTasks, taskOf } from "./tasks.ts";

/* The reducers keep the task queues, so that no step of a run has to look at every task of its plan. */

export const EMPTY_QUEUES: TaskQueues = { running: [], unblocked: [], doomed: [] };

const hasFallenShort = (task: TaskState) => isSettled(task) && task.status !== "succeeded";

/** The dependency for which the task can never start. */
export function blockerOf(run: RunState, { spec }: TaskState): TaskState | undefined {
  return spec?.dependsOn?.map((id) => taskOf(run, id)).find(hasFallenShort);
}

/** Tasks tend to end in the plan's order, so a search from the last usually stops at once. */
function isUnblocked(run: RunState, { spec }: TaskState): boolean {
  return spec?.dependsOn?.findLast((id) => taskOf(run, id).status !== "succeeded") === undefined;
}

const idsOf = (tasks: TaskState[]) => tasks.map(({ id }) => id);

function without(ids: string[], id: string): string[] {
  const position = ids.indexOf(id);
  return position < 0 ? ids : ids.toSpliced(position, 1);
}

/** For a run whose plan is new. Tasks that it kept may be at any stage. */
export function queuesOfPlan(run: RunState): TaskQueues {
  const queued = plannedTasks(run).filter(({ status }) => status === "queued");
  return {
    running: idsOf(plannedTasks(run).filter(({ status }) => status === "running")),
    unblocked: idsOf(queued.filter((task) => isUnblocked(run, task))),
    doomed: idsOf(queued.filter((task) => blockerOf(run, task))),
  };
}

export function queuesAfterStart({ queues }: RunState, taskId: string): TaskQueues {
  return { ...queues, running: [...queues.running, taskId], unblocked: without(queues.unblocked, taskId) };
}

/** For a run in which the task has just ended. */
export function queuesAfterEnd(run: RunState, taskId: string): TaskQueues {
  const wasRunning = run.queues.running.includes(taskId);
  const running = without(run.queues.running, taskId);
  const unblocked = wasRunning ? run.queues.unblocked : without(run.queues.unblocked, taskId);
  const doomed = without(run.queues.doomed, taskId);
  const waiting = dependentsOf(run, taskId).filter(({ status }) => status === "queued");
  if (hasFallenShort(taskOf(run, taskId)))
    return { running, unblocked, doomed: doomed.concat(idsOf(waiting).filter((id) => !doomed.includes(id))) };
  return {
    running,
    doomed,
    unblocked: unblocked.concat(idsOf(waiting.filter((task) => isUnblocked(run, task)))),
  };
}
