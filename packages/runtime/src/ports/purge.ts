/** The filters that are given must all hold. `olderThanMs` counts from a tree's last event. */
export type PurgeRequest = {
  workspaceId?: string;
  userId?: string;
  olderThanMs?: number;
  dryRun?: boolean;
  /** Ends the purge after its current batch. */
  signal?: AbortSignal;
};

export type PurgeCounts = {
  runs: number;
  events: number;
  artifacts: number;
  memories: number;
  /** The runs that stay although their user or tenant is leaving. Like the next two, it is absent for none. */
  unfinished?: number;
  schedules?: number;
  webhooks?: number;
};

export type Purge = (request: PurgeRequest) => Promise<PurgeCounts>;
