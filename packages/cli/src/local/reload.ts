import { once } from "node:events";
import { unwatchFile, watchFile } from "node:fs";
import { Worker } from "node:worker_threads";
import { messageOf } from "#base";
import { note, paint } from "../terminal.ts";
import type { Reloaded, ReloadRequest } from "./reload-worker.ts";
import type { LocalStack } from "./start.ts";

/** Polling sees an editor that saves by renaming, and a file on a mounted volume. */
const POLL_MS = 250;

/** When the config changes, activates its changed agents and restarts the services. A config with a fault changes nothing. */
export function reloadOnChange(stack: LocalStack, by: string): { stop(): void } {
  const { config, dataDir, databaseUrl } = stack;
  let { versions } = stack;
  let watched: string[] = [];
  let lastReload = Promise.resolve();
  let isQueued = false;
  let isStopped = false;

  function watch(sources: string[]): void {
    for (const file of watched) if (!sources.includes(file)) unwatchFile(file, onChange);
    for (const file of sources) if (!watched.includes(file)) watchFile(file, { interval: POLL_MS }, onChange);
    watched = sources;
  }

  function onChange(): void {
    if (isQueued) return;
    isQueued = true;
    lastReload = lastReload.then(reload).catch((error: unknown) => note(paint("red", messageOf(error))));
  }

  async function reload(): Promise<void> {
    isQueued = false;
    if (isStopped || !config) return;
    const reloaded = await inFreshThread({ config, dataDir, databaseUrl, by, before: versions });
    if (isStopped) return;
    if ("fault" in reloaded) return note(paint("red", reloaded.fault), " The last good config stays in use.");
    versions = reloaded.versions;
    watch(reloaded.sources);
    await stack.restartServices();
    note("Reloaded the config.");
  }

  watch(stack.sources);
  return {
    stop() {
      isStopped = true;
      watch([]);
    },
  };
}

/** Node never forgets a module, and a config may hold connections open. A thread's end is the end of both. */
async function inFreshThread(workerData: ReloadRequest): Promise<Reloaded> {
  const worker = new Worker(new URL("./reload-worker.js", import.meta.url), { workerData });
  const exited = once(worker, "exit").then(() => [{ fault: "The config ended its process." }]);
  try {
    const [reloaded] = await Promise.race([once(worker, "message"), exited]);
    return reloaded as Reloaded;
  } finally {
    await worker.terminate();
  }
}
