import { type MessageBlock, type RunKey, textOf } from "#contracts";
import type { RunFilter, RunRow } from "#runtime";
import { labelTerms, MAX_SEARCHED_CHARS, spellingsOf, wordsOf } from "../../store/search.ts";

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

export function matches(run: StoredRun, filter: RunFilter): boolean {
  const { row } = run;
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
    allows(filter.outcome, row.outcome) &&
    row.createdAt >= (filter.fromMs ?? -Infinity) &&
    row.createdAt < (filter.toMs ?? Infinity) &&
    labelTerms(filter.labels).every((term) => labelTerms(row.labels).includes(term)) &&
    labelTerms(filter.without).every((term) => !labelTerms(row.labels).includes(term)) &&
    (filter.text === undefined || mentions(run, filter.text)) &&
    (filter.needs !== "answer" || row.asks > 0) &&
    (filter.needs !== "resolution" || row.unknownTools.length > 0)
  );
}

function mentions({ row, events: [accepted = "{}"] }: StoredRun, query: string): boolean {
  const { data } = JSON.parse(accepted) as { data?: { request?: MessageBlock[] } };
  const request = data?.request ? textOf(data.request).slice(0, MAX_SEARCHED_CHARS) : row.title;
  const ids = [row.runId, row.userId, row.conversationId, row.agent.id];
  const words = wordsOf([...ids, ...Object.values(row.labels ?? {}), request].join(" "));
  const wanted = spellingsOf(query);
  const isThere = (start: string) => words.some((word) => word.startsWith(start));
  return wanted.length > 0 && wanted.every((spellings) => spellings.some(isThere));
}
