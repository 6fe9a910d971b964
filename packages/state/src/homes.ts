import { DEFAULT_POOL, REBUILD } from "#contracts";
import type { Call, RunState } from "./run.ts";

/*
 * A folder or a browser's page is on one volume: the disk of an executor, or of several that share it. Each volume
 * has a mailbox within each pool that it serves, and a run's calls go where its last one of that kind ran.
 */

export const FOLDER_HOME = "@folder";

export function executorMailbox(pool = DEFAULT_POOL, volume?: string): string {
  return volume ? `executor-${pool}@${volume}` : `executor-${pool}`;
}

/** The mailbox of the whole pool, for that of a volume. Any other is its own. */
export function sharedMailbox(mailbox: string): string {
  return mailbox.split("@", 1)[0] ?? mailbox;
}

/** The volumes that these mailboxes name within a pool. */
export function volumesIn(mailboxes: readonly string[], pool = DEFAULT_POOL): string[] {
  const prefix = `${executorMailbox(pool)}@`;
  return mailboxes.flatMap((mailbox) => (mailbox.startsWith(prefix) ? mailbox.slice(prefix.length) : []));
}

/** Names a call's entry in `homes`. */
export function homeKeyOf({ sticky, pool = DEFAULT_POOL }: Call): string {
  return sticky ? pool : FOLDER_HOME;
}

export function mailboxOf({ homes }: RunState, call: Call): string {
  return executorMailbox(call.pool, call.sticky || isAtFolder(call) ? homes?.[homeKeyOf(call)] : undefined);
}

function isAtFolder({ folder, origin }: Call): boolean {
  return folder !== undefined || origin === "runtime";
}

const isRebuild = ({ tool, origin }: Call) => tool === REBUILD && origin === "runtime";

export function isRebuilding({ calls }: RunState): boolean {
  return calls.some(isRebuild);
}

export function awaitsRebuild(run: RunState, call: Call): boolean {
  return isAtFolder(call) && !isRebuild(call) && isRebuilding(run);
}
