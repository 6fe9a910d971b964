import type { Decision } from "#runtime";
import { rootOf, stopTask } from "#state";
import { type Job, SetupError } from "../job.ts";
import type { Request } from "./exchange.ts";

/** Stops the run if its workspace may spend no more. As with a budget, what the run has done is still judged. */
export async function stopAtCap(
  { caps, run }: Job,
  { purpose, model }: Request,
): Promise<Decision | undefined> {
  if (!caps || purpose === "judge") return undefined;
  const unpriced = caps.unpriced(run.workspaceId, [model]);
  if (unpriced) throw new SetupError(unpriced);

  const detail = await caps.reached(run.workspaceId);
  return detail ? { events: [stopTask(rootOf(run), { reason: "max_cost", detail })] } : undefined;
}
