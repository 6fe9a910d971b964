import type { Approval } from "#contracts";
import { keyOf, type Runtime } from "#runtime";
import {
  approvalsOf,
  conversationLock,
  forApprover,
  locksOverlap,
  type RunState,
  shareHistory,
} from "#state";

const MAX_QUEUED = 5;

/** The run's open approvals, each with what was written since its turn began: to the turn, or in turns behind it. */
export async function openApprovals(runtime: Runtime, run: RunState): Promise<Approval[]> {
  const approvals = approvalsOf(run);
  if (approvals.length === 0) return [];
  const { workspaceId, input } = run;
  const turn =
    (input.parent && (await runtime.runs.load({ workspaceId, runId: input.parent.rootRunId }))) ?? run;
  const messages = [
    ...new Set([...(turn.messages ?? []), ...(run.messages ?? []), ...(await queuedBehind(runtime, turn))]),
  ];
  return messages.length > 0 ? approvals.map((approval) => ({ ...approval, messages })) : approvals;
}

async function queuedBehind({ store, runs }: Runtime, turn: RunState): Promise<string[]> {
  if (turn.input.conversationId === undefined) return [];
  const lock = conversationLock(turn.input);
  const queue = await store.log.queue(turn.workspaceId, lock.resource);
  const waiting = queue.filter((ticket) => !ticket.held && locksOverlap(lock, ticket)).slice(-MAX_QUEUED);
  const later = await Promise.all(waiting.map((ticket) => runs.load(keyOf(ticket))));
  return later.flatMap((run) =>
    run && run.runId !== turn.runId && shareHistory(turn, run) ? forApprover(run.input.request) : [],
  );
}
