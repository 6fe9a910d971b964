import type { Head } from "./head.ts";
import type { RunState } from "./run.ts";

/** A history as one user's turn sees it. `sharedBy` is the turn's agent, if that has `sharedConversations`. */
export type Conversation = { workspaceId: string; conversationId: string; userId: string; sharedBy?: string };

/** The conversation that the run is a turn of, or whose earlier turns a fork reads. */
export function conversationOf({ workspaceId, input }: RunState): Conversation | undefined {
  const { conversationId = input.fork?.conversation?.id, userId, shared, agent } = input;
  if (conversationId === undefined || input.parent) return undefined;
  return { workspaceId, conversationId, userId, sharedBy: shared && agent.id };
}

/**
 * For a run with the conversation's id. Another user's turn belongs only where both sides share, or where it
 * went to the same agent before that began to share.
 */
export function isTurnOf({ userId, sharedBy }: Conversation, run: Head): boolean {
  return run.userId === userId || (sharedBy !== undefined && (run.shared ?? run.agent.id === sharedBy));
}

/** For two turns in one lock's queue. A private turn waits for a shared one under its id, yet is no part of it. */
export function shareHistory({ input: first }: RunState, { input: second }: RunState): boolean {
  return first.userId === second.userId || (first.shared === true && second.shared === true);
}
