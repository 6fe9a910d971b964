import type { ModelLimits, RunKey } from "#contracts";

/**
 * A place in a model's queue. It stands while the run's head lists the permit, or while the run has not reached
 * `seq`, the event that records it. So a place that a crash, a conflict or a stop has left behind lapses by itself.
 */
export type Place = RunKey & {
  seq: number;
  /** After this long an outage no longer holds the request back, and it gets its last try. */
  patienceMs: number;
};

export type PermitRequest = {
  id: string;
  model: string;
  limits: ModelLimits;
  /** An estimate. One request above the whole limit is let through when it has the minute to itself. */
  tokens: number;
  /** A permit that is granted at once lapses when this worker has been silent for 5 s, or after `timeoutMs`. */
  worker: string;
  timeoutMs: number;
  /** Without one, a request that is refused is forgotten, and has to ask again. Format 1 can't record a place. */
  place?: Place;
};

export type Refusal = { granted: false; reason: "limits" | "outage"; retryInMs: number };

/** `isTroubled`: the provider has failed of late, so even requests without limits should ask and report. */
export type PermitAnswer = ({ granted: true } | Refusal) & { isTroubled: boolean };

/** A place whose turn has come. Whoever gets one must tell its run. */
export type Grant = RunKey & { id: string; seq: number };

/** A request that the provider turned away. */
export type Rebuff = { run: RunKey; retryAfterMs?: number };

/**
 * Who may send a request to a model, across all planners. Its limits and its provider's outages hold requests
 * back in one queue, which is first come, first served within a workspace, and in which workspaces take turns.
 */
export interface Permits {
  acquire(request: PermitRequest): Promise<PermitAnswer>;
  /** Without `tokensUsed` the request was never sent, and counts for nothing. */
  release(id: string, tokensUsed?: number): Promise<Grant[]>;
  /** Says how the provider took a request: without a `rebuff`, it answered. */
  report(model: string, rebuff?: Rebuff): Promise<Grant[]>;
  /** Grants what time has made room for, and gives again each grant of which its run has not heard for a second. */
  sweep(): Promise<Grant[]>;
}
