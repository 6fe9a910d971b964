import { event, ROOT_TASK } from "#contracts";
import type { Decision } from "#runtime";
import { dueWork, needsSlot, nextReady, preview, rootOf } from "#state";
import type { Job } from "../job.ts";
import { step } from "../runner/step.ts";
import { open } from "./open.ts";

/** Opens a run. Where nothing stands between its plan and its first step, all of that shares one commit. */
export async function begin(job: Job): Promise<Decision> {
  const opened = await open(job);
  if (opened.perform) return opened;
  const now = job.runtime.clock.now();
  const planned = preview(job.run, opened.events, now);
  if (nextReady(planned)?.id !== ROOT_TASK || needsSlot(planned, job.workspace)) return opened;

  const started = event("task.started", { taskId: ROOT_TASK, planVersion: planned.plan.version });
  const run = preview(planned, [started], now);
  const isStepDue = dueWork(run).some(({ key }) => key === `step:${ROOT_TASK}`);
  const first = isStepDue ? await step({ ...job, run, task: rootOf(run) }) : { events: [] };
  return { ...first, events: [...opened.events, started, ...first.events] };
}
