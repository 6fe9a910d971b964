import type { UsageGroup, UsageTotals } from "#contracts";

export type UsageFilter = {
  /** Every workspace, if absent. */
  workspaceId?: string;
  groupBy: UsageGroup;
  /** Days in UTC, such as 2030-01-31. Both are included. */
  from?: string;
  to?: string;
  evals?: boolean;
  /** Continues after this key. */
  after?: string;
  limit: number;
};

/** The key under which erased users' spend is kept. No id or label is empty. */
export const NOBODY = "";

/** What runs have spent. It outlasts their purge. */
export interface Usage {
  /** Counts a batch of what was committed and is not yet in the reports. True if nothing is left. */
  catchUp(): Promise<boolean>;
  /** In the order of the keys' bytes. */
  report(filter: UsageFilter): Promise<(UsageTotals & { key: string })[]>;
}

export const dayOf = (epochMs: number) => new Date(epochMs).toISOString().slice(0, 10);
