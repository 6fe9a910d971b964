import { SILENT_AFTER_MS } from "#runtime";
import { volumesIn } from "#state";
import type { ResolvedCall } from "../attempt/job.ts";

/** The quietest volume may take no work, as while its executor drains. */
const PATIENCE_MS = 10_000;

/** The volume of each living executor of the call's pool. */
export async function servedVolumes({ executor, call }: ResolvedCall): Promise<string[]> {
  const alive = await executor.runtime.store.workers.alive(SILENT_AFTER_MS);
  return alive.flatMap(({ mailboxes }) => volumesIn(mailboxes, call.pool));
}

/**
 * A better volume for a new checkout, if this one has a run at work for each of its slots and another has fewer.
 * A free slot says too little: a checkout frees its slot at once, and its run's calls all come here afterwards.
 */
export async function quieterVolume(resolved: ResolvedCall): Promise<string | undefined> {
  const { executor, run } = resolved;
  if (executor.runtime.clock.now() - run.lastEventAt > PATIENCE_MS) return undefined;
  const served = await servedVolumes(resolved);
  if (served.every((volume) => volume === executor.volume)) return undefined;

  const runs = await executor.runtime.store.workers.runsByVolume();
  const executorsOf = (volume: string) => served.filter((other) => other === volume).length || 1;
  const loadOf = (volume: string) => (runs[volume] ?? 0) / executorsOf(volume);
  const own = loadOf(executor.volume);
  if (own < executor.slots) return undefined;
  return served.filter((volume) => loadOf(volume) < own).sort((a, b) => loadOf(a) - loadOf(b))[0];
}
