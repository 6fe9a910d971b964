import type { ToolResult } from "#contracts";
import type { Call, RunState, TaskState } from "./run.ts";
import { succeeded } from "./stopping.ts";
import { isOwnWork, plannedTasks, rootOf, taskOf, withTask } from "./tasks.ts";

/*
 * Work that fails or is superseded leaves its writes in the outside world. Whoever takes that work up makes
 * new calls with new keys, perhaps with other arguments or in another task, so writes are matched by tool.
 */

const union = (...lists: (string[] | undefined)[]) => [...new Set(lists.flatMap((list) => list ?? []))];

/** The tools with which the run, its tasks and their children have changed the outside world. */
export function writesOf(run: RunState): string[] {
  return union(...run.tasks.map((task) => task.wrote));
}

/** Writes to the folder don't count, because the checks look at the folder afresh. */
function writesIn(call: Call, result: ToolResult): string[] {
  const { tool, child, intent, folder } = call;
  if (child) return Array.isArray(result.facts?.wrote) ? result.facts.wrote.map(String) : [];
  const reachesOut = intent && intent.effect !== "read" && !intent.confined && !folder;
  return isOwnWork(call) && reachesOut && (succeeded(result) || result.status === "unknown") ? [tool] : [];
}

function withWrites(run: RunState, task: TaskState, kind: "wrote" | "mayRepeat", tools: string[] = []) {
  if (tools.every((tool) => task[kind]?.includes(tool))) return run;
  return withTask(run, task.id, { [kind]: union(task[kind], tools) });
}

export function refutedAfterCall(
  run: RunState,
  call: Call,
  { verification, facts, recorded }: ToolResult,
): RunState {
  const isWrite = isOwnWork(call) && (call.intent ?? recorded)?.effect !== "read";
  const isRefuted = call.child ? facts?.hasRefutedWrite === true : isWrite && verification === "refuted";
  return isRefuted ? { ...run, hasRefutedWrite: true } : run;
}

export function writesAfterCall(run: RunState, call: Call, result: ToolResult): RunState {
  const tools = writesIn(call, result);
  if (tools.length === 0) return run;
  const noted = withWrites(run, taskOf(run, call.taskId), "wrote", tools);
  const childFailed = call.child && result.status !== "ok";
  return childFailed ? withWrites(noted, taskOf(noted, call.taskId), "mayRepeat", tools) : noted;
}

/** The root task may do a failed task's work itself, or plan it again. */
export function writesAfterTask(run: RunState, taskId: string): RunState {
  const { spec, status, wrote } = taskOf(run, taskId);
  return spec && status !== "succeeded" ? withWrites(run, rootOf(run), "mayRepeat", wrote) : run;
}

/**
 * The root task as a new plan leaves it: it answers for the writes of the last plan's tasks, and those of a
 * task that starts afresh could be made again.
 */
export function rootAfterReplan(run: RunState, startsAfresh: (taskId: string) => boolean): TaskState {
  const root = rootOf(run);
  const writers = plannedTasks(run).filter(({ wrote }) => wrote);
  if (writers.length === 0) return root;
  const redone = writers.filter(({ id }) => startsAfresh(id)).map(({ wrote }) => wrote);
  return { ...root, wrote: writesOf(run), mayRepeat: union(root.mayRepeat, ...redone) };
}
