import { scopesOverlap } from "#base";
import { ROOT_TASK, type Workspace } from "#contracts";
import { blockerOf } from "./queues.ts";
import type { RunState, TaskState } from "./run.ts";
import { atWork, rootOf, taskOf } from "./tasks.ts";

/** How many tasks that wait for a scope are skipped to find a ready one. It bounds a step's cost in a large plan. */
const LOOKAHEAD = 100;

export function awaitsLock(run: RunState): boolean {
  return run.locks.some((lock) => !lock.held);
}

/** A root run starts only with one of its workspace's slots, where those are limited. */
export function needsSlot(
  { input, locks }: RunState,
  workspace: Workspace | undefined,
): workspace is Workspace & { concurrency: number } {
  return !!workspace?.concurrency && !input.parent && !locks.some(({ id }) => id === "slot");
}

/** A scope is held under the run's lock on the folder, which comes with the baseline. */
export function needsFolderLock(run: RunState, task: TaskState): boolean {
  return task.spec?.writeScope !== undefined && run.survey !== undefined && !run.baseline?.recorded;
}

/** Whether the run's limits and locks let the task start now. */
function isReady(run: RunState, task: TaskState): boolean {
  if (task.status !== "queued" || run.stopping) return false;
  if (task.id === ROOT_TASK) return run.plan.version > 0 && !awaitsLock(run);
  const { writeScope: scope, dependsOn = [] } = task.spec ?? {};
  return (
    hasRoom(run) &&
    dependsOn.every((id) => taskOf(run, id).status === "succeeded") &&
    !(scope && atWork(run).some(({ spec }) => spec?.writeScope && scopesOverlap(scope, spec.writeScope)))
  );
}

function hasRoom(run: RunState): boolean {
  return rootOf(run).status === "running" && run.queues.running.length < run.plan.concurrency;
}

/** Of the tasks that the scheduler can do something for, the one that has waited longest. */
export function nextReady(run: RunState): TaskState | undefined {
  const candidates = hasRoom(run) ? run.queues.unblocked.slice(0, LOOKAHEAD) : [ROOT_TASK];
  const id = candidates.find((id) => {
    const task = taskOf(run, id);
    return isReady(run, task) && !(run.baseline && needsFolderLock(run, task));
  });
  return id === undefined ? undefined : taskOf(run, id);
}

/** A queued task that can never start, with the dependency that failed. There is none if the run has stopped. */
export function nextDoomed(run: RunState): { task: TaskState; blocker?: TaskState } | undefined {
  const { doomed, unblocked } = run.queues;
  const id = doomed[0] ?? (run.stopping && unblocked[0]);
  if (id === undefined) return undefined;
  const task = taskOf(run, id);
  return run.stopping ? { task } : { task, blocker: blockerOf(run, task) };
}

/** The scopes that others in the run's tree hold, as this task sees them. */
export function scopesOfOthers(run: RunState, task: TaskState): string[] {
  const siblings = atWork(run).flatMap((other) =>
    other.id === task.id ? [] : (other.spec?.writeScope ?? []),
  );
  return [...(run.input.parent?.foreign ?? []), ...siblings];
}
