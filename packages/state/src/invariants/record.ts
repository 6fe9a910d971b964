import { describeIssues } from "#base";
import { eventSchemas, type RunEvent } from "#contracts";
import type { Rule } from "./rule.ts";

/** Why this is no event at all. The other rules trust an event's shape, so they don't get to see it. */
export function malformation({ type, data }: RunEvent): string | undefined {
  if (!Object.hasOwn(eventSchemas, type)) return `${type} is not a type of event.`;
  const { error } = eventSchemas[type].safeParse(data, { reportInput: true });
  return error && `${type} doesn't fit its schema: ${describeIssues(error.issues)}.`;
}

export const eventsAreInOrder: Rule = () => {
  const ids = new Set<string>();
  /** A cause that is not in the run so far must be in another run, or outside. */
  const awaited = new Set<string>();
  return function* ({ id, causedBy, workspaceId, runId }, run) {
    ids.add(run.firstEventId);
    if (workspaceId !== run.workspaceId || runId !== run.runId)
      yield `The event belongs to run ${workspaceId}/${runId}.`;
    if (ids.has(id)) yield `The id ${id} is given to a second event.`;
    if (causedBy !== null && !ids.has(causedBy)) awaited.add(causedBy);
    if (awaited.has(id)) yield "The event is the cause of one that was committed before it.";
    ids.add(id);
  };
};

export const runsEndOnce: Rule = () =>
  function* ({ type, data }, run) {
    if (run.result && type !== "effect.resolved") yield `${type} follows the run's end.`;
    if (type === "run.accepted")
      yield `The run is accepted again, for ${data.agent.id} ${data.agent.version}.`;
    if (type !== "run.finished") return;
    for (const { child } of run.calls)
      if (child?.runId) yield `The run ends before its child ${child.runId}.`;
    for (const { id, status } of run.tasks)
      if (status === "queued" || status === "running") yield `The run ends while task ${id} is ${status}.`;
  };
