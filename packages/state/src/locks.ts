import { scopesOverlap, WHOLE_FOLDER } from "#base";
import { event, type Lock, type NewEvent } from "#contracts";
import { isRecorded } from "./fork/history.ts";
import type { RunState } from "./run.ts";

/*
 * A run takes its locks in one order (conversation, slot, folder), one of each, and keeps them to its
 * end or its sleep, so no two runs can wait for each other. Queues are first come, first served, so none starves.
 */

/** A user's own history is a scope of the lock, so users who happen to use one id don't wait for each other. */
export function conversationLock(turn: { conversationId?: string; userId: string; shared?: true }): Lock {
  const lock = { id: "conversation", resource: `conversation:${turn.conversationId}` };
  // Scopes are globs, in which a user's id must mean only itself.
  const user = turn.userId.replace(/[^A-Za-z0-9@-]/g, (char) => `_${char.charCodeAt(0).toString(16)}_`);
  return turn.shared ? lock : { ...lock, scope: [user] };
}

export function slotLock(capacity: number): Lock {
  return { id: "slot", resource: "slot", capacity };
}

/** Covers all that the run may write: its contract's scope, or else its workflow's, or else the whole folder. */
function folderLock({ contract, input }: RunState): Lock {
  const writers = input.workflow?.filter((task) => task.kind === "agent" || task.kind === "tool");
  const ofWorkflow = writers?.every((task) => task.writeScope)
    ? writers.flatMap((task) => task.writeScope ?? [])
    : undefined;
  const scope =
    contract.guards.find((guard) => guard.kind === "writeScope")?.globs ?? ofWorkflow ?? WHOLE_FOLDER;
  return { id: "folder", resource: "folder", scope: [...new Set(scope)] };
}

/** For two locks on one resource. One without a scope covers all of it. */
export function locksOverlap(first: Lock, second: Lock): boolean {
  return scopesOverlap(first.scope ?? WHOLE_FOLDER, second.scope ?? WHOLE_FOLDER);
}

/** Whether those ahead in the queue, holders or not, leave room for the lock at `position`. */
export function isItsTurn(queue: readonly Lock[], position: number): boolean {
  const lock = queue[position];
  if (!lock) return false;
  const { scope, capacity = 1 } = lock;
  if (!scope) return position < capacity;
  return !queue.some((other, index) => index < position && locksOverlap(lock, other));
}

/** The first request brings the folder's lock with it. A child works under its root's, and a checkout or a recorded fork needs none. */
export function requestBaseline(run: RunState, callId?: string): NewEvent[] {
  const locks = !run.baseline && run.survey && !run.input.parent && !run.input.source && !isRecorded(run);
  return [
    event("baseline.requested", { callId }),
    ...(locks ? [event("lock.requested", folderLock(run))] : []),
  ];
}

/** Whether any side effect must wait for the baseline, and not only those of tools that say they write files. */
export function watchesAllEffects({ contract }: RunState): boolean {
  return (
    contract.clauses.some(({ failsFirst }) => failsFirst) ||
    contract.guards.some(({ source }) => source !== "runtime")
  );
}
