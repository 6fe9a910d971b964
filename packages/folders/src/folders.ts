import { resolve } from "node:path";
import type { Checkpoint, Repository, RunKey, Source, Tool, ToolContext } from "#contracts";
import { fileCheckTool } from "./file-check.ts";
import { baselineTool, inspectTool } from "./inspect.ts";
import { type CheckTerms, inCleanRoom } from "./proof/tool.ts";
import { rebuild, type Stage } from "./rebuild.ts";
import { restoreWork, type WorkTerms, workSoFar } from "./restore.ts";
import { type SetupShell, Setups } from "./setup/setups.ts";
import { checkoutTool, surveyTool } from "./survey.ts";
import { marker, runFiles, sharedFiles, sweep, volumeId } from "./volume.ts";

export type FolderOptions = {
  dataDir: string;
  configFile?: string;
  /** A local repository's url is an absolute path. */
  repositories: Record<string, Repository>;
  workspaceDir(workspaceId: string): string;
  setupShell: SetupShell;
  /** The format that the database holds. Without it, the newest. */
  format?: () => Promise<number>;
};

export type Folders = {
  /** The runtime's own inspections of a folder. Each is safe to run again after a crash. */
  tools: Tool[];
  /** The workspace's folder, or the run's private checkout. */
  dirOf(run: { workspaceId: string; rootRunId: string; source?: Source }): string;
  /** The secrets that making a checkout needs. */
  secretsOf(source: Source | undefined): readonly string[];
  /** The shell for one command check, which it runs in clean rooms. */
  inCleanRoom(shell: Tool, source: Source | undefined, terms: CheckTerms): Tool;
  /** What has been done in a root run's checkout. */
  workSoFar(root: RunKey, terms: WorkTerms, context: ToolContext): Promise<Omit<Checkpoint, "seenAt">>;
  /** Lays a series of patches over the run's own, new checkout. */
  restoreWork(baseCommit: string, series: Uint8Array, context: ToolContext): Promise<unknown>;
  rebuild(source: Source, stages: Stage[], context: ToolContext): Promise<void>;
  /** The same for all executors that share one volume, and for no others. */
  volumeId(): Promise<string>;
  /** The first release's form of that, which is one for each workspace. */
  marker(workspaceId: string): Promise<string>;
  /** Removes the checkouts and snapshots of finished runs, and setups' oldest outputs. */
  sweep(isFinished: (run: RunKey) => Promise<boolean>): Promise<void>;
  close(): Promise<void>;
};

export function openFolders(options: FolderOptions): Folders {
  const { repositories, setupShell } = options;
  const volume = resolve(options.dataDir, "folders");
  const setups = new Setups(sharedFiles(volume).setups, setupShell);
  const supplies = { volume, repositories, setups };
  return {
    tools: [
      surveyTool(supplies, options.configFile),
      checkoutTool(supplies),
      baselineTool(volume),
      inspectTool(volume, options),
      fileCheckTool,
    ],
    dirOf: ({ workspaceId, rootRunId, source }) =>
      source
        ? runFiles(volume, { workspaceId, runId: rootRunId }).checkout
        : options.workspaceDir(workspaceId),
    secretsOf: (source) => (source && repositories[source.repository]?.secrets) ?? [],
    inCleanRoom(shell, source, terms) {
      const { setup: command, env, secrets = [] } = (source && repositories[source.repository]) ?? {};
      // Installing afresh runs the agent's change with the network, so it never has secrets within reach.
      const setup = command && secrets.length === 0 ? { shell: setupShell({ env }), command } : undefined;
      return inCleanRoom(shell, (context) => runFiles(volume, context), { ...terms, setup });
    },
    workSoFar: (root, terms, context) => workSoFar(runFiles(volume, root), terms, context),
    restoreWork: (baseCommit, series, context) =>
      restoreWork(runFiles(volume, context), { baseCommit }, series, context),
    rebuild: (source, stages, context) => rebuild(supplies, source, stages, context),
    volumeId: () => volumeId(volume),
    marker: (workspaceId) => marker(volume, workspaceId),
    sweep: (isFinished) => setups.cache.sweep().finally(() => sweep(volume, isFinished)),
    close: () => setups.cache.close(),
  };
}
