import { INSPECT, Inspection } from "#contracts";
import { fold, type History, rootOf } from "#state";
import type { ReadArtifact } from "./request.ts";

export const NO_PATCH =
  "the run's change has no patch: it is over 32 MiB, has a file that git can't hold, or was made in a database of format 1";

/** The change that the run's last round checked. Empty if nothing changed, and undefined if no patch holds it. */
export async function patchOf(history: History, read: ReadArtifact): Promise<Uint8Array | undefined> {
  const scan = rootOf(fold(history)).conclusion?.findings.find(({ tool }) => tool === INSPECT);
  if (!scan) return new Uint8Array();
  const found = Inspection.safeParse(scan.result.facts).data;
  const artifact = found?.patch?.artifact ?? found?.folderPatch;
  if (artifact) return read(artifact.sha256);
  return found?.changedFiles === 0 ? new Uint8Array() : undefined;
}
