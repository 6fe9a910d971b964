import { parentPort, workerData } from "node:worker_threads";
import { messageOf } from "#base";
import { activateAgents, type ConfigVersions, checkModels, loadProject } from "#host";

export type ReloadRequest = {
  config: string;
  dataDir: string;
  databaseUrl: string;
  by: string;
  before: ConfigVersions;
};
export type Reloaded = { sources: string[]; versions: ConfigVersions } | { fault: string };

async function reload({ config, dataDir, databaseUrl, by, before }: ReloadRequest): Promise<Reloaded> {
  const project = await loadProject(config, dataDir);
  checkModels(project);
  return { sources: project.sources, versions: await activateAgents(project, databaseUrl, by, before) };
}

parentPort?.postMessage(await reload(workerData).catch((error: unknown) => ({ fault: messageOf(error) })));
