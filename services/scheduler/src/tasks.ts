import { event, type NewEvent, type Workspace } from "#contracts";
import { type Decision, type Log, NOTHING } from "#runtime";
import {
  budgetStop,
  callOf,
  finishCall,
  isItsTurn,
  limitsOf,
  needsFolderLock,
  needsSlot,
  nextDoomed,
  nextReady,
  type RunState,
  requestBaseline,
  slotLock,
  stopForBudget,
  stopOfCall,
  stoppedResult,
  type TaskState,
  unfold,
  unspent,
  usedUp,
} from "#state";

/** Starts every task that is ready, and passes each failure on to what depends on it. */
export function schedule(run: RunState, workspace: Workspace | undefined, now: number): Decision {
  return { events: unfold(run, now, (run) => dropDoomed(run) ?? startNext(run, workspace)) };
}

function dropDoomed(run: RunState): NewEvent[] | undefined {
  const doomed = nextDoomed(run);
  if (!doomed) return undefined;
  const { task, blocker } = doomed;
  const detail = blocker ? `It depends on "${blocker.id}", which did not succeed.` : run.stopping?.detail;
  return [event("task.finished", { taskId: task.id, status: blocker ? "skipped" : "cancelled", detail })];
}

function startNext(run: RunState, workspace: Workspace | undefined): NewEvent[] {
  const task = nextReady(run);
  if (!task) return [];
  if (!task.spec && needsSlot(run, workspace))
    return [event("lock.requested", slotLock(workspace.concurrency))];
  if (needsFolderLock(run, task)) return requestBaseline(run);
  return [
    lackOfBudget(run, task) ?? event("task.started", { taskId: task.id, planVersion: run.plan.version }),
  ];
}

function lackOfBudget(run: RunState, task: TaskState): NewEvent | undefined {
  const limit = usedUp(unspent(run, task), limitsOf(task));
  if (!limit) return undefined;
  const { ofTask, detail } = budgetStop(run, task, limit);
  return ofTask
    ? event("task.finished", { taskId: task.id, status: "failed", detail })
    : stopForBudget(run, task, limit);
}

export async function grantLock(log: Log, run: RunState, lockId: string): Promise<Decision> {
  const lock = run.locks.find(({ id }) => id === lockId);
  const queue = lock ? await log.queue(run.workspaceId, lock.resource) : [];
  const position = queue.findIndex(({ runId }) => runId === run.runId);
  return isItsTurn(queue, position) ? { events: [event("lock.acquired", { id: lockId })] } : NOTHING;
}

/** Gives its result to a call that a stop has left open. This needs no executor, so a stop never waits for one. */
export function closeCall(run: RunState, callId: string): Decision {
  const call = callOf(run, callId);
  const stop = stopOfCall(run, call);
  return stop ? { events: [finishCall(call, stoppedResult(call, stop))] } : NOTHING;
}
