import type { ModelDelta, RunKey } from "#contracts";

/** Carries the `nameOf` each run that has new events. */
export const MOVED_TOPIC = "moved";

/** `offset` counts the reply's characters before `text`. `soFar` is all of them, for a reader who missed some. */
export type DeltaSignal = ModelDelta & { offset?: number; soFar?: string };

/** Carries each DeltaSignal of the run. */
export function deltaTopic({ workspaceId, runId }: RunKey): string {
  return `delta.${workspaceId}.${runId}`;
}

/** Asks whoever is streaming a reply of the run for its text so far. */
export function catchUpTopic({ workspaceId, runId }: RunKey): string {
  return `catch-up.${workspaceId}.${runId}`;
}

/** Carries an EndSignal. */
export function endTopic({ workspaceId, runId }: RunKey): string {
  return `end.${workspaceId}.${runId}`;
}

/** The number of the event that ended the run. */
export type EndSignal = { seq: number };

/** Carries the RunKey of a run whose work in flight may no longer be wanted. */
export const INTERRUPT_TOPIC = "interrupt";

/** Carries the id of a workspace whose work has stood in that mailbox for a while. */
export function waitingTopic(mailbox: string): string {
  return `waiting.${mailbox}`;
}
