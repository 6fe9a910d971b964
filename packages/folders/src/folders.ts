import { resolve } from "node:path";
import type { ArtifactRef, Repository, RunKey, Source, Tool, ToolContext } from "#contracts";
import { fileCheckTool } from "./file-check.ts";
import { baselineTool, inspectTool } from "./inspect.ts";
import { type CheckTerms, inCleanRoom } from "./proof/tool.ts";
import { restoreWork, type WorkTerms, workSoFar } from "./restore.ts";
import { checkoutTool, surveyTool } from "./survey.ts";
import { marker, runFiles, sweep } from "./volume.ts";

export type FolderOptions = {
  dataDir: string;
  configFile?: string;
  /** A local repository's url is an absolute path. */
  repositories: Record<string, Repository>;
  workspaceDir(workspaceId: string): string;
  /** Runs a repository's `setup`, with the network. */
  setupShell: Tool;
  /** The format that the database holds. Without it, the newest. */
  format?: () => Promise<number>;
};

export type Folders = {
  /** The runtime's own inspections of a folder. Each is safe to run again, on any executor, after a crash. */
  tools: Tool[];
  /** The workspace's folder, or the run's private checkout. */
  dirOf(run: { workspaceId: string; rootRunId: string; source?: Source }): string;
  /** The shell for one command check, which it runs in clean rooms. */
  inCleanRoom(shell: Tool, source: Source | undefined, terms: CheckTerms): Tool;
  /** The patch of what has been done in a root run's checkout, if anything has. */
  workSoFar(root: RunKey, terms: WorkTerms, context: ToolContext): Promise<ArtifactRef | undefined>;
  /** Lays such a patch over the run's own, new checkout. */
  restoreWork(baseCommit: string, patch: Uint8Array, context: ToolContext): Promise<void>;
  /** The same for all executors that share one volume, and for no others. */
  marker(workspaceId: string): Promise<string>;
  /** Removes the checkouts and snapshots of finished runs. */
  sweep(isFinished: (run: RunKey) => Promise<boolean>): Promise<void>;
};

export function openFolders(options: FolderOptions): Folders {
  const volume = resolve(options.dataDir, "folders");
  return {
    tools: [
      surveyTool(volume, options),
      checkoutTool(volume, options),
      baselineTool(volume),
      inspectTool(volume, options),
      fileCheckTool,
    ],
    dirOf: ({ workspaceId, rootRunId, source }) =>
      source
        ? runFiles(volume, { workspaceId, runId: rootRunId }).checkout
        : options.workspaceDir(workspaceId),
    inCleanRoom(shell, source, terms) {
      const command = source && options.repositories[source.repository]?.setup;
      const setup = command ? { shell: options.setupShell, command } : undefined;
      return inCleanRoom(shell, (context) => runFiles(volume, context), { ...terms, setup });
    },
    workSoFar: (root, terms, context) => workSoFar(runFiles(volume, root), terms, context),
    restoreWork: (baseCommit, patch, context) =>
      restoreWork(runFiles(volume, context), baseCommit, patch, context),
    marker: (workspaceId) => marker(volume, workspaceId),
    sweep: (isFinished) => sweep(volume, isFinished),
  };
}
