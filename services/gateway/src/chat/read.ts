import { SuretyError } from "#base";
import { type Agent, type AgentDefinition, type StoredEvent, upcast } from "#contracts";
import { listTurns, type RunRow, type Runtime } from "#runtime";
import { ChatTurn } from "#state";
import type { Participant } from "./participant.ts";

/** The turn as it is now. */
export async function readTurn(runtime: Runtime, row: RunRow): Promise<ChatTurn> {
  const { id, version } = row.agent;
  const turn = new ChatTurn(row.runId, await definitionOf(() => runtime.loader.load(id, version)));
  for (const event of await runtime.store.log.read(row)) await addEvent(runtime, turn, event);
  await addChildren(runtime, row.workspaceId, turn);
  return turn;
}

/** A child's events come before its end in the parent, after which the turn no longer lists it. */
export async function addEvent(runtime: Runtime, turn: ChatTurn, stored: StoredEvent): Promise<void> {
  const event = upcast(stored);
  if (event.type === "child.finished") await addChild(runtime, event.workspaceId, turn, event.data.runId);
  turn.add(event);
}

export async function addChildren(runtime: Runtime, workspaceId: string, turn: ChatTurn, of = turn.runId) {
  for (const runId of turn.childrenOf(of)) {
    await addChild(runtime, workspaceId, turn, runId);
    await addChildren(runtime, workspaceId, turn, runId);
  }
}

async function addChild(runtime: Runtime, workspaceId: string, turn: ChatTurn, runId: string) {
  const events = await runtime.store.log.read({ workspaceId, runId }, { after: turn.seqOf(runId) });
  for (const event of events) await addEvent(runtime, turn, event);
}

/** A conversation outlives its agent, and then shows no more than any agent's would. */
export async function definitionOf(load: () => Promise<Agent>): Promise<AgentDefinition | undefined> {
  try {
    return (await load()).definition;
  } catch (error) {
    if (error instanceof SuretyError && error.code !== "unavailable") return undefined;
    throw error;
  }
}

/** The participant's own newest turns, newest first. */
export function latestTurns({ store }: Runtime, participant: Participant, limit: number): Promise<RunRow[]> {
  return listTurns(store.log, participant, { limit });
}
