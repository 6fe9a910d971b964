import { parentPort, workerData } from "node:worker_threads";
import { messageOf } from "#base";
import { activateAgents, checkModels, loadProject } from "#host";

export type ReloadRequest = { config: string; dataDir: string; databaseUrl: string; by: string };
export type Reloaded = { sources: string[] } | { fault: string };

async function reload({ config, dataDir, databaseUrl, by }: ReloadRequest): Promise<Reloaded> {
  const project = await loadProject(config, dataDir);
  checkModels(project);
  await activateAgents(project, databaseUrl, by);
  return { sources: project.sources };
}

parentPort?.postMessage(await reload(workerData).catch((error: unknown) => ({ fault: messageOf(error) })));
