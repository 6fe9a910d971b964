import { event } from "#contracts";
import { queuedForModel } from "#state";
import type { Grant } from "../ports/index.ts";
import { NOTHING } from "./decision.ts";
import type { Runtime } from "./runtime.ts";

/** Tells runs that their turn at a model has come. It never rejects: the sweep gives a grant again until it is heard. */
export async function handOver({ runs, logger }: Runtime, grants: Grant[]): Promise<void> {
  const tell = (grant: Grant) =>
    runs.changeFrom(grant, (run) => {
      const task = queuedForModel(run).find(({ permit }) => permit?.id === grant.id);
      return task ? { events: [event("permit.acquired", { taskId: task.id })] } : NOTHING;
    });
  const warn = (err: unknown) => logger.warn({ err }, "a permit is left to the sweep");
  await Promise.all(grants.map((grant) => tell(grant).catch(warn)));
}
