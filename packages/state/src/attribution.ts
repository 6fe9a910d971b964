import type { Attribution, EventData, RunScope } from "#contracts";
import type { RunState } from "./run.ts";

export function attributionOf(input: EventData<"run.accepted">): Attribution {
  const { userId, agent, labels, parent, fork } = input;
  const conversationId = input.conversationId ?? parent?.conversationId ?? fork?.conversation?.id;
  return { userId, ...(conversationId && { conversationId }), agent, ...(labels && { labels }) };
}

/** The context is a copy, so that nothing which users' code does to it reaches the run's state. */
export function runScopeOf({ workspaceId, runId, input }: RunState): RunScope {
  const { userId, conversationId } = attributionOf(input);
  return { workspaceId, runId, userId, conversationId, context: structuredClone(input.context) };
}
