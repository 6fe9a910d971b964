import { canonicalJson } from "#base";
import type { Task } from "#contracts";
import { findTask, inDependencyOrder, type RunState } from "#state";

/**
 * The tasks of a new plan whose work so far still counts: they are unchanged, have not failed, and so is
 * all that they depend on. Anything downstream of a changed output starts afresh.
 */
export function keptTasks(run: RunState, tasks: readonly Task[]): Set<string> {
  const kept = new Set<string>();
  for (const task of inDependencyOrder(tasks)) {
    const earlier = findTask(run, task.id);
    const stands =
      earlier && !earlier.stopping && ["queued", "running", "succeeded"].includes(earlier.status);
    const isSame = stands && canonicalJson(earlier.spec) === canonicalJson(task);
    if (isSame && (task.dependsOn ?? []).every((id) => kept.has(id))) kept.add(task.id);
  }
  return kept;
}
