import { LRUCache } from "lru-cache";
import { type RunState, type TaskState, transcriptOf } from "#state";
import { totalOf } from "../context/tokens.ts";
import type { Job } from "../job.ts";
import type { Request } from "./exchange.ts";

const BYTES_PER_TOKEN = 8;

type Waiting = Pick<RunState, "seq" | "contract"> & { request: Request };

/** A reducer replaces the task that it changes, so an entry is found only while its task stands as it did. */
const waiting = new LRUCache<TaskState, Waiting>({ maxSize: 128 * 1024 * 1024 });

/**
 * A request that must wait for a permit or for budget is offered again up to ten times a second. Building
 * it each time would call the user's retriever and hooks as often.
 */
export function keepWaiting({ run: { seq, contract }, task }: Job, request: Request): void {
  const size = request.artifacts.reduce(
    (bytes, { content }) => bytes + content.length,
    Math.max(1, totalOf(request.manifest.included)) * BYTES_PER_TOKEN,
  );
  waiting.set(task, { seq, contract, request }, { size });
}

export function isWaiting({ task }: Job): boolean {
  return waiting.has(task);
}

/** The request that was kept, unless the task has had news since. Other tasks' progress is none. */
export async function takeWaiting({ runtime, run, task }: Job): Promise<Request | undefined> {
  const kept = waiting.get(task);
  waiting.delete(task);
  if (kept?.contract !== run.contract) return undefined;
  if (kept.seq === run.seq) return kept.request;
  const since = (await runtime.runs.history(run, task.historyFrom)).filter(({ seq }) => seq > kept.seq);
  return transcriptOf(since, task.id).turns.length === 0 ? kept.request : undefined;
}
