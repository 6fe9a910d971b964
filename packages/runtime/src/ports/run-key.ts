import type { RunKey } from "#contracts";

export function nameOf({ workspaceId, runId }: RunKey): string {
  return `${workspaceId}/${runId}`;
}

export function keyOf({ workspaceId, runId }: RunKey): RunKey {
  return { workspaceId, runId };
}
