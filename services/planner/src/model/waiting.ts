import { LRUCache } from "lru-cache";
import { type RunState, type TaskState, transcriptOf } from "#state";
import type { Job } from "../job.ts";
import { totalOf } from "../text/tokens.ts";
import type { Request } from "./exchange.ts";

const BYTES_PER_TOKEN = 8;

type Waiting = Pick<RunState, "seq" | "contract"> & { request: Request };

/**
 * By the id of a permit in the queue, or else by task. A reducer replaces the task that it changes, so such an
 * entry is found only while its task stands as it did.
 */
const waiting = new LRUCache<TaskState | string, Waiting>({ maxSize: 128 * 1024 * 1024 });

const keyOf = (task: TaskState) => task.permit?.id ?? task;

/** Building a request again after its wait for a permit or for budget would call the user's retriever and hooks again. */
export function keepWaiting(
  { run: { seq, contract }, task }: Job,
  request: Request,
  permitId?: string,
): void {
  const size = request.artifacts.reduce(
    (bytes, { content }) => bytes + content.length,
    Math.max(1, totalOf(request.manifest.included)) * BYTES_PER_TOKEN,
  );
  waiting.set(permitId ?? task, { seq, contract, request }, { size });
}

export function isWaiting({ task }: Job): boolean {
  return waiting.has(keyOf(task));
}

/** The request that was kept, unless the task has had news since. Other tasks' progress is none. */
export async function takeWaiting({ runtime, run, task }: Job): Promise<Request | undefined> {
  const kept = waiting.get(keyOf(task));
  waiting.delete(keyOf(task));
  if (kept?.contract !== run.contract) return undefined;
  if (kept.seq === run.seq) return kept.request;
  const since = (await runtime.runs.history(run, task.historyFrom)).filter(({ seq }) => seq > kept.seq);
  return transcriptOf(since, task.id).turns.length === 0 ? kept.request : undefined;
}
