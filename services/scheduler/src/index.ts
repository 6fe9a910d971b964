import type { Workspace } from "#contracts";
import { type Runtime, type Subscription, startActor } from "#runtime";
import type { WorkOf } from "#state";
import { decideChild } from "./children.ts";
import { resume, suspend } from "./sleep.ts";
import { startSweep } from "./sweep.ts";
import { closeCall, grantLock, schedule } from "./tasks.ts";

export type SchedulerOptions = { slots?: number; workspaces?: Record<string, Workspace> };

/** The only service that fires timers. Any number can run at once: of two that decide the same, one append wins. */
export async function startScheduler(
  runtime: Runtime,
  options: SchedulerOptions = {},
): Promise<Subscription> {
  const { slots = 64, workspaces = {} } = options;
  const actor = await startActor<WorkOf<"scheduler">>(runtime, {
    mailboxes: ["scheduler"],
    slots,
    handlers: {
      schedule: (run) => schedule(run, workspaces[run.workspaceId], runtime.clock.now()),
      lock: (run, lockId) => grantLock(runtime.store.log, run, lockId),
      child: (run, callId) => decideChild(runtime, run, callId),
      close: closeCall,
      suspend: (run) => suspend(runtime, run),
      resume: (run) => resume(runtime, run),
    },
  });
  const sweep = startSweep(runtime);
  return { stop: () => sweep.stop().then(() => actor.stop()) };
}
