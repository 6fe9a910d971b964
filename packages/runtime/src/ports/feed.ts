import type { RunKey, StoredEvent } from "#contracts";

/** Its data is the JSON as stored, which the feed passes on without reading it. */
export type UnparsedEvent = Omit<StoredEvent, "data"> & { json: string };

/** A purged run of which NATS may still hold messages. `updatedAt` is the time of its last event. */
export type Leftover = RunKey & { updatedAt: number };

export type FeedLead = {
  /** Resolves when another process may be leading, and after `release`. */
  lost: Promise<void>;
  release(): Promise<void>;
};

/** What the relay needs to carry every event from the log to the feed, at least once. */
export type FeedSource = {
  /** Undefined while another process leads. A leader that freezes is displaced. */
  lead(): Promise<FeedLead | undefined>;
  /** In order within each run, and bounded in bytes. Runs take turns. */
  unpublished(limit: number): Promise<UnparsedEvent[]>;
  /** Each run is published up to and including `seq`. */
  markPublished(marks: (RunKey & { seq: number })[]): Promise<void>;
  /** Of one workspace, or else of any. */
  leftovers(limit: number, workspaceId?: string): Promise<Leftover[]>;
  markErased(runs: RunKey[]): Promise<void>;
  /** Has the matching events published again, and returns how many runs that concerns. `since` is epoch milliseconds. */
  rewind(filter: { workspaceId?: string; runId?: string; since?: number }): Promise<number>;
};
