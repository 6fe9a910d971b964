import type { RunStatus } from "#contracts";

/** What waits across all workspaces. A count of zero is left out of a record. */
export type Census = {
  /** Work that is due and unclaimed, by mailbox. A queue's depth in NATS would also count repeated messages. */
  ready: Record<string, number>;
  unfinished: Partial<Record<RunStatus, number>>;
  setAside: number;
  unpublishedEvents: number;
};
