import { SILENT_AFTER_MS } from "#runtime";
import { executorMailbox } from "#state";
import type { ResolvedCall } from "../attempt/job.ts";

/** The quietest volume may take no work, as while its executor drains. */
const PATIENCE_MS = 10_000;

/**
 * A better volume for a new checkout, if this one has a run at work for each of its slots and another has fewer.
 * A free slot says too little: a checkout frees its slot at once, and its run's calls all come here afterwards.
 */
export async function quieterVolume({ executor, run, call }: ResolvedCall): Promise<string | undefined> {
  if (executor.runtime.clock.now() - run.lastEventAt > PATIENCE_MS) return undefined;
  const { workers } = executor.runtime.store;
  const prefix = `${executorMailbox(call.pool)}@`;
  const served = (await workers.alive(SILENT_AFTER_MS)).flatMap(({ mailboxes }) =>
    mailboxes.flatMap((mailbox) => (mailbox.startsWith(prefix) ? mailbox.slice(prefix.length) : [])),
  );
  if (served.every((volume) => volume === executor.volume)) return undefined;

  const runs = await workers.runsByVolume();
  const executorsOf = (volume: string) => served.filter((other) => other === volume).length || 1;
  const loadOf = (volume: string) => (runs[volume] ?? 0) / executorsOf(volume);
  const own = loadOf(executor.volume);
  if (own < executor.slots) return undefined;
  return served.filter((volume) => loadOf(volume) < own).sort((a, b) => loadOf(a) - loadOf(b))[0];
}
