import type { RunKey } from "#contracts";
import type { RunFilter, RunRow } from "#runtime";

export type StoredRun = {
  row: RunRow;
  /** As JSON, like `snapshots`: every read parses its own copy. */
  events: string[];
  snapshots: Map<number, { seq: number; json: string }>;
  offerAt: number | undefined;
  offers: number;
  failures: number;
};

/** By `nameOf`, in the order in which they were accepted. */
export type Runs = Map<string, StoredRun>;

export const keyOf = ({ row }: StoredRun): RunKey => ({ workspaceId: row.workspaceId, runId: row.runId });

export function matches(row: RunRow, filter: RunFilter): boolean {
  const allows = (wanted: string | undefined, actual: string | undefined) =>
    wanted === undefined || wanted === actual;
  return (
    row.workspaceId === filter.workspaceId &&
    allows(filter.status, row.status) &&
    allows(filter.agentId, row.agent.id) &&
    allows(filter.userId, row.userId) &&
    allows(filter.conversationId, row.conversationId) &&
    allows(filter.rootRunId, row.rootRunId) &&
    (filter.sleeping === undefined || filter.sleeping === (row.sleep !== undefined)) &&
    (filter.needs !== "answer" || row.asks > 0) &&
    (filter.needs !== "resolution" || row.unknownTools.length > 0)
  );
}
