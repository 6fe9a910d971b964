import type { Subscription } from "./bus.ts";

/** A worker that has not beaten for this long loses what it holds. */
export const SILENT_AFTER_MS = 5_000;

export type Worker = { id: string; mailboxes: string[] };

/** Heartbeats, all on the store's clock. */
export interface Workers {
  beat(worker: Worker): Promise<void>;
  /**
   * Beats for the worker while its event loop is blocked, for `MAX_BLOCKED_MS` at most. Those beats keep it
   * alive, but not steady. A process that is frozen as a whole falls silent.
   */
  keepAlive(id: string): Subscription;
  /** Workers that beat within `withinMs`. `steadyMs` is how long each has gone without a gap of 3 s. */
  alive(withinMs: number): Promise<(Worker & { steadyMs: number })[]>;
  leave(id: string): Promise<void>;
  /** The volume that has the workspace's folder. That becomes `volume` if it was none, or was `from`. */
  claimFolder(workspaceId: string, volume: string, from?: string): Promise<string>;
  /** Lets the next volume that asks have it. */
  releaseFolder(workspaceId: string): Promise<void>;
  /** How many runs have their files on each volume, apart from those that wait or have ended. */
  runsByVolume(): Promise<Record<string, number>>;
}
