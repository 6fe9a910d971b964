import { once } from "node:events";
import { createRequire } from "node:module";
import { Worker } from "node:worker_threads";

const TIMEOUT_MS = 30_000;
const MAX_HEAP_MB = 256;

/** One at a time, since each takes a thread and its heap. */
let reading: Promise<unknown> = Promise.resolve();

/** Each page's text, or undefined for a file that is damaged, locked or too costly. A thread of its own bounds the cost. */
export function pagesOf(pdf: Uint8Array): Promise<string[] | undefined> {
  const pages = reading.then(() => read(pdf));
  reading = pages.catch(() => {});
  return pages;
}

async function read(workerData: Uint8Array): Promise<string[] | undefined> {
  const script = createRequire(import.meta.url).resolve("#pdf-worker");
  const worker = new Worker(script, {
    workerData,
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MB },
  });
  const answer = once(worker, "message", { signal: AbortSignal.timeout(TIMEOUT_MS) });
  const [pages] = await answer.catch(() => []);
  await worker.terminate();
  return pages;
}
