import { scopesOverlap } from "#base";
import { ROOT_TASK } from "#contracts";
import type { RunState, TaskState } from "../run.ts";
import { findTask } from "../tasks.ts";
import type { Rule } from "./rule.ts";
import { spentOf } from "./stops.ts";

export const tasksStartWhenReady: Rule = () =>
  function* ({ type, data }, run) {
    if (type === "plan.committed") {
      if (data.version !== run.plan.version + 1)
        yield `Plan ${data.version} follows plan ${run.plan.version}.`;
      const kept = new Set([ROOT_TASK, ...(data.kept ?? [])]);
      for (const { id, status } of run.tasks)
        if (status === "running" && !kept.has(id))
          yield `Plan ${data.version} drops task ${id} while it runs.`;
    }
    if (type === "model.requested" || type === "tool.requested") {
      const { taskId } = data;
      if (taskId !== ROOT_TASK && findTask(run, taskId)?.status !== "running")
        yield `Task ${taskId} has ${type}, but it is not running.`;
    }
    if (type !== "task.started") return;
    const task = findTask(run, data.taskId);
    if (!task || data.planVersion !== run.plan.version)
      yield `Task ${data.taskId} starts outside the current plan.`;
    for (const obstacle of task ? obstaclesTo(run, task) : [])
      yield `Task ${data.taskId} starts ${obstacle}.`;
  };

function* obstaclesTo(run: RunState, { status, spec }: TaskState): Iterable<string> {
  if (status !== "queued") yield `when it is ${status}`;
  if (run.stopping) yield "after the run's stop";
  if (run.startsAt) yield "before the run's startAt";
  if (run.suspended) yield "while the run has given up its locks";
  if (!spec) {
    for (const { id, held } of run.locks) if (!held) yield `without the ${id} lock`;
    return;
  }
  for (const id of spec.dependsOn ?? [])
    if (findTask(run, id)?.status !== "succeeded") yield `before ${id} has succeeded`;

  const others = run.tasks.filter((other) => other.spec && other.status === "running");
  if (others.length >= run.plan.concurrency) yield `beside ${others.length} others, which is the limit`;
  const { writeScope } = spec;
  if (writeScope && run.locks.some(({ id, held }) => id === "folder" && !held))
    yield "without the folder's lock";
  for (const { id, spec: other } of others)
    if (writeScope && other?.writeScope && scopesOverlap(writeScope, other.writeScope))
      yield `in the write scope of ${id}`;

  const limit = spec.kind === "agent" ? "maxModelCalls" : "maxToolCalls";
  if (spentOf(run.spent)[limit] >= (run.input.budget[limit] ?? Infinity)) yield `with ${limit} used up`;
}
