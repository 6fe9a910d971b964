import { defineTool, RESTORE, RestoreArguments, type Tool } from "#contracts";
import { readArtifact } from "#runtime";
import type { Executor } from "../executor.ts";

const TIMEOUT_MS = 10 * 60_000;

export function restore({ runtime, folders }: Executor): Tool {
  return defineTool({
    name: RESTORE,
    description: "Bring back the files that a fork's original had.",
    input: RestoreArguments,
    effect: "read",
    folder: "read",
    timeoutMs: TIMEOUT_MS,
    async run({ baseCommit, artifact }, context) {
      const patch = await readArtifact(runtime.store.artifacts, context.workspaceId, artifact.sha256);
      await folders.restoreWork(baseCommit, patch, context);
      return "The files are as the original had them.";
    },
  });
}
