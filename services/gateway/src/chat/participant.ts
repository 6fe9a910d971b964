import { SuretyError } from "#base";
import type { ChatSettings, ConversationQuery } from "#contracts";
import type { RunRow, Runtime } from "#runtime";
import { type Conversation, isTurnOf } from "#state";
import type { Caller } from "../callers/callers.ts";
import { unknownRun } from "../watch/view.ts";

/** One user in one conversation. */
export type Participant = ChatSettings & { workspaceId: string; conversationId: string; userId: string };

type Named = ConversationQuery & Pick<ChatSettings, "onBusy">;

/** A key speaks for the user that it names. A token has all of it fixed. */
export function participantOf(caller: Caller, conversationId: string, named: Named = {}): Participant {
  const { workspaceId, conversation } = caller;
  const { userId = caller.userId, agentId, onBusy } = named;
  if (!conversation) return { workspaceId, conversationId, userId, agentId, onBusy };

  const { id, ...settings } = conversation;
  if (id !== conversationId) throw new SuretyError("forbidden", "This token is for another conversation.");
  if (userId !== caller.userId || (agentId ?? settings.agentId) !== settings.agentId) {
    throw new SuretyError(
      "forbidden",
      "A conversation token can't choose the user or the agent. Leave them out.",
    );
  }
  return { onBusy, ...settings, workspaceId, conversationId, userId };
}

export function holderOf(caller: Caller): Participant | undefined {
  return caller.conversation && participantOf(caller, caller.conversation.id);
}

export function belongsTo(conversation: Conversation, row: RunRow): boolean {
  return row.conversationId === conversation.conversationId && isTurnOf(conversation, row);
}

/** Another's run is answered for as one that doesn't exist. */
export async function ownTurn({ store }: Runtime, participant: Participant, runId: string): Promise<RunRow> {
  const run = { workspaceId: participant.workspaceId, runId };
  const row = await store.log.row(run);
  if (row && belongsTo(participant, row)) return row;
  throw unknownRun(run);
}
