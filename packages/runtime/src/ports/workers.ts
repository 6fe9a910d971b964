import type { ModelLimits } from "#contracts";
import type { Subscription } from "./bus.ts";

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
}

export type PermitRequest = {
  id: string;
  model: string;
  limits: ModelLimits;
  /** An estimate. One request above the whole limit is let through when it has the minute to itself. */
  tokens: number;
  /** The permit stops counting as concurrent when this worker has been silent for 5 s, or after `timeoutMs`. */
  worker: string;
  timeoutMs: number;
};

/** A model's limits, across all planners. */
export interface Permits {
  acquire(request: PermitRequest): Promise<{ granted: true } | { granted: false; retryInMs: number }>;
  /** Without `tokensUsed` the request was never sent, and counts for nothing. */
  release(id: string, tokensUsed?: number): Promise<void>;
}
