import type { EventType, RunEvent, StoredEvent } from "#contracts";
import { dueWork, isItsTurn, REDUCER_VERSION, type RunState } from "#state";
import { type Bus, keyOf, type Log, type Snapshot } from "../ports/index.ts";
import { INTERRUPT_TOPIC } from "./signals.ts";

/** `stored` is `events` in the database's format. Messages carry it, since an older release may read them. */
export type Written = {
  before: RunState | undefined;
  after: RunState;
  events: RunEvent[];
  stored: StoredEvent[];
};

const INTERRUPTING: EventType[] = ["run.stopping", "task.stopping", "attempt.expired"];
export const SNAPSHOT_EVERY = 200;
const REPOST_MS = 2_000;

/**
 * Posts the work that a commit made due. Work that was due before has its message already, unless that is
 * the message just `spent` on this commit. That message may have been lost, and the sweep sees only runs that
 * stand still, so a run's first commit in each period of `REPOST_MS` posts all that is due.
 */
export function announce(
  bus: Bus,
  { before, after, events }: Written,
  carried: StoredEvent[],
  spent?: string,
): void {
  const run = keyOf(after);
  const isSamePeriod = before && periodOf(before) === periodOf(after);
  const posted = new Set(isSamePeriod ? dueWork(before).map(({ key }) => key) : []);
  for (const { key, mailbox } of dueWork(after)) {
    if (key !== spent && posted.has(key)) continue;
    bus.post(mailbox, { ...run, work: key, seq: after.seq, events: carried }, likelyHolder(after, mailbox));
  }
  if (events.some(({ type }) => INTERRUPTING.includes(type))) bus.signal(INTERRUPT_TOPIC, run);
}

/** Wakes the next in line for a released lock, and saves a snapshot. Both only save time, so a failure is harmless. */
export async function followUp(log: Log, bus: Bus, { before, after }: Written): Promise<void> {
  const released = before?.locks.filter(({ id }) => !after.locks.some((lock) => lock.id === id)) ?? [];
  for (const { resource } of released) {
    const queue = await log.queue(after.workspaceId, resource);
    for (const ticket of queue.filter(({ held }, position) => !held && isItsTurn(queue, position))) {
      bus.post("scheduler", { ...keyOf(ticket), work: `lock:${ticket.id}`, seq: 0, events: [] });
    }
  }
  // A snapshot's size follows the plan's, so a large plan gets them as much more rarely.
  const every = Math.max(SNAPSHOT_EVERY, 2 * after.tasks.length);
  if (Math.floor(after.seq / every) > Math.floor((before?.seq ?? 0) / every)) {
    await log.saveSnapshot(after, snapshotOf(after));
  }
}

/** The process that should still have the run in memory. Calls that run side by side are better spread out. */
function likelyHolder({ lastPlanner, lastExecutor, calls }: RunState, mailbox: string): string | undefined {
  if (mailbox === "planner") return lastPlanner;
  return mailbox.startsWith("executor") && calls.length === 1 ? lastExecutor : undefined;
}

function periodOf({ acceptedAt, lastEventAt }: RunState): number {
  return Math.floor((lastEventAt - acceptedAt) / REPOST_MS);
}

function snapshotOf(state: RunState): Snapshot {
  return { reducerVersion: REDUCER_VERSION, seq: state.seq, state };
}
