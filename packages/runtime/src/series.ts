import { type Checkpoint, NEXT_PATCH } from "#contracts";
import { seriesTo } from "#state";
import { readArtifact } from "./artifacts.ts";
import type { Artifacts } from "./ports/index.ts";

/** The patches that lead to the newest of these checkpoints, as one text. It is empty where there is no work. */
export async function readSeries(
  artifacts: Artifacts,
  workspaceId: string,
  checkpoints: readonly Checkpoint[],
): Promise<Uint8Array> {
  const parts: Uint8Array[] = [];
  for (const { sha256 } of seriesTo(checkpoints))
    parts.push(Buffer.from(NEXT_PATCH), await readArtifact(artifacts, workspaceId, sha256));
  return Buffer.concat(parts.slice(1));
}
