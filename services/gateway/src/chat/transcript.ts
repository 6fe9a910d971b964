import { SuretyError } from "#base";
import { listTurns, type RunRow, type Runtime } from "#runtime";
import { type ChatMessage, type ChatTurn, type Conversation } from "#state";
import { belongsTo, type Participant } from "./participant.ts";
import { definitionOf, latestTurns, readTurn } from "./read.ts";

const TURNS_AT_ONCE = 50;

/** A message, and the cursor that continues after it: its run, and how many of that run's messages it ends. */
export type Entry = { message: ChatMessage; turn: ChatTurn; userId: string; cursor: string };

/** The conversation's messages, oldest first. Turns are read as they are taken. */
export async function* transcriptOf(
  runtime: Runtime,
  conversation: Conversation,
  cursor?: string,
): AsyncGenerator<Entry, void> {
  const { log } = runtime.store;
  let [after, taken] = cursor?.split(".") ?? [];
  if (after) {
    const row = await log.row({ workspaceId: conversation.workspaceId, runId: after });
    if (!row || !belongsTo(conversation, row)) {
      throw new SuretyError(
        "invalid_input",
        '"after" names no turn of this conversation. Start again without it.',
      );
    }
    yield* entriesOf(runtime, row, Number(taken));
  }
  for (;;) {
    const rows = await listTurns(log, conversation, { after, oldestFirst: true, limit: TURNS_AT_ONCE });
    for (const row of rows) yield* entriesOf(runtime, row, 0);
    if (rows.length < TURNS_AT_ONCE) return;
    after = rows.at(-1)?.runId;
  }
}

async function* entriesOf(runtime: Runtime, row: RunRow, from: number): AsyncGenerator<Entry, void> {
  const turn = await readTurn(runtime, row);
  for (const [index, message] of turn.messages.entries()) {
    if (index >= from && message.parts.length > 0)
      yield { message, turn, userId: row.userId, cursor: `${row.runId}.${index + 1}` };
  }
}

/**
 * A participant reads what their agent's model reads: others' turns too, if it shares its conversations.
 * Where no agent is named, it is that of their latest turn.
 */
export async function conversationFor(
  runtime: Runtime,
  participant: Participant,
  defaultAgent: string | undefined,
): Promise<Conversation> {
  const { workspaceId, conversationId, userId } = participant;
  const agentId =
    participant.agentId ?? (await latestTurns(runtime, participant, 1))[0]?.agent.id ?? defaultAgent;
  const shares =
    agentId && (await definitionOf(() => runtime.loader.loadActive(agentId)))?.sharedConversations;
  return { workspaceId, conversationId, userId, ...(shares && { sharedBy: agentId }) };
}
