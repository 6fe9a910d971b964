import type { Head } from "#state";
import { firstOfferAt } from "../store/overdue.ts";

/** The `sweep_at` of a run at work: the sweep looks at it every time. */
export const AT_WORK = 0;

/**
 * A head as the columns of `runs`. `offerAt` moves with every event, so it has no index. `sweepAt` is the indexed
 * stand-in: never later than `offerAt`, and constant for as long as the run is at work.
 */
export function headColumns(head: Head, updatedAt: number) {
  const offerAt = firstOfferAt(head, updatedAt) ?? null;
  return {
    updatedAt,
    rootRunId: head.rootRunId,
    agentId: head.agent.id,
    agentVersion: head.agent.version,
    userId: head.userId,
    conversationId: head.conversationId ?? null,
    status: head.status,
    finished: head.status === "finished",
    needsAnswer: head.asks > 0,
    needsResolution: head.unknownTools.length > 0,
    workers: head.workers,
    wakeAt: head.wakeAt ?? null,
    offerAt,
    sweepAt: head.busy || head.workers.length > 0 ? AT_WORK : offerAt,
    head: JSON.stringify(head),
  };
}
