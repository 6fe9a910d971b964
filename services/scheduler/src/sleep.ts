import { event, type NewEvent } from "#contracts";
import type { Decision, Runtime } from "#runtime";
import { findCall, locksInSleep, type RunState } from "#state";

/** Lets others have a sleeping run's locks. A child has none, and tells its parent, which may then sleep too. */
export function suspend(runtime: Runtime, run: RunState): Promise<Decision> {
  const { released, retaken } = locksInSleep(run);
  const events = [
    event("run.suspended", { locks: retaken }),
    ...released.map(({ id }) => event("lock.released", { id })),
  ];
  return withParent(runtime, run, events, "child.suspended");
}

/** Queues for the locks again, one after the other, and lets the run go on once it has them all. */
export async function resume(runtime: Runtime, run: RunState): Promise<Decision> {
  const next = run.suspended?.locks.find(({ id }) => !run.locks.some((lock) => lock.id === id));
  if (next) return { events: [event("lock.requested", next)] };
  return withParent(runtime, run, [event("run.resumed", {})], "child.resumed");
}

async function withParent(
  { runs }: Runtime,
  { workspaceId, input }: RunState,
  events: NewEvent[],
  news: "child.suspended" | "child.resumed",
): Promise<Decision> {
  if (!input.parent) return { events };
  const { runId, callId } = input.parent;
  const parent = await runs.load({ workspaceId, runId });
  // A parent that has closed the call shows that this state is stale, so the append will conflict.
  if (!parent || !findCall(parent, callId)) return { events };
  return { events, other: { run: parent, events: [{ type: news, data: { callId } }] } };
}
