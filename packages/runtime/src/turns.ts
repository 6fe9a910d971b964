import { type Conversation, isTurnOf } from "#state";
import type { Log, RunFilter, RunRow } from "./ports/index.ts";

const MAX_PAGE = 1_000;

/** A conversation's turns, in the order that `Log.list` gives. Without a `limit`, all of them. */
export async function listTurns(
  log: Log,
  conversation: Conversation,
  { after, oldestFirst, limit = Infinity }: Partial<Pick<RunFilter, "after" | "oldestFirst" | "limit">> = {},
): Promise<RunRow[]> {
  const { workspaceId, conversationId, userId, sharedBy } = conversation;
  const filter = { workspaceId, conversationId, oldestFirst, ...(sharedBy === undefined && { userId }) };
  const pageSize = Math.min(limit, MAX_PAGE);
  const turns: RunRow[] = [];
  for (let last = after; ; ) {
    const page = await log.list({ ...filter, after: last, limit: pageSize });
    turns.push(...page.filter((row) => isTurnOf(conversation, row)));
    if (page.length < pageSize || turns.length >= limit) return turns.slice(0, limit);
    last = page.at(-1)?.runId;
  }
}
