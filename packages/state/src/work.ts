import { isRecord } from "#base";
import { ROOT_TASK, RUNTIME_TOOLS } from "#contracts";
import { whileForkPrepares } from "./fork/preparing.ts";
import { awaitsRebuild, mailboxOf } from "./homes.ts";
import { awaitsLock, nextDoomed, nextReady } from "./ready.ts";
import type { Call, RunState, TaskState } from "./run.ts";
import { isInDoubt, owesLastRound, stopOf, stopOfCall } from "./stopping.ts";
import { activeTasks, atWork, isLoop, isOwnWork, planIsSettled, rootOf } from "./tasks.ts";
import { locksInSleep, signalFor } from "./waits.ts";

/** Every kind of work, and the service whose it is. */
const OWNERS = {
  open: "planner",
  step: "planner",
  answer: "planner",
  judge: "planner",
  schedule: "scheduler",
  lock: "scheduler",
  child: "scheduler",
  close: "scheduler",
  suspend: "scheduler",
  resume: "scheduler",
  call: "executor",
  baseline: "finalizer",
  validate: "finalizer",
  settle: "finalizer",
  finish: "finalizer",
} as const;

export type WorkKind = keyof typeof OWNERS;
export type WorkOf<Service> = {
  [Kind in WorkKind]: (typeof OWNERS)[Kind] extends Service ? Kind : never;
}[WorkKind];

/** `subject` is the id of the task, call or lock that it is about. `key` is unique within the run. */
export type Work = { kind: WorkKind; subject: string; key: string; mailbox: string };

function work(kind: WorkKind, subject = "", mailbox: string = OWNERS[kind]): Work {
  return { kind, subject, key: `${kind}:${subject}`, mailbox };
}

const known = new WeakMap<RunState, Work[]>();

/**
 * What should happen next, and who does it. This alone says whether work is due: a message only points
 * at it. It doesn't depend on the time, since a timer that fires is an event.
 */
export function dueWork(run: RunState): Work[] {
  let due = known.get(run);
  if (!due) known.set(run, (due = run.result ? [] : whileForkPrepares(run, aroundSleep(run, findWork(run)))));
  return due;
}

/** It has nothing to do until a time or a signal comes, to itself or to a child. */
export function isSleeping(run: RunState): boolean {
  if (run.stopping || run.result) return false;
  if (run.startsAt !== undefined) return true;
  const isAwake = (call: Call) =>
    call.running ||
    call.retryAt ||
    call.question !== undefined ||
    awaitsApproval(call) ||
    (call.child && !call.child.suspended);
  return (
    run.calls.some(({ wait, child }) => wait ?? child?.suspended) &&
    !run.calls.some(isAwake) &&
    !activeTasks(run).some(({ request, retryAt, permit }) => request ?? retryAt ?? permit) &&
    findWork(run).length === 0
  );
}

/** A run that goes to sleep gives up its locks and tells its parent. Once awake, it first takes them again. */
function aroundSleep(run: RunState, due: Work[]): Work[] {
  const { suspended, stopping, locks, input } = run;
  if (stopping) return due;
  if (run.startsAt !== undefined) return [];
  if (!suspended) {
    const holdsOthersUp = isSleeping(run) && (input.parent || locksInSleep(run).released.length > 0);
    return holdsOthersUp ? [work("suspend")] : due;
  }
  if (awaitsLock(run)) return due.filter(({ kind }) => kind === "lock");
  const hasBegunToResume = suspended.locks.some(({ id }) => locks.some((lock) => lock.id === id));
  return hasBegunToResume || !isSleeping(run) ? [work("resume")] : [];
}

function findWork(run: RunState): Work[] {
  const tasksWithCalls = new Set(run.calls.map((call) => call.taskId));
  const idleTasks = activeTasks(run).filter(
    (task) => task.status === "running" && !tasksWithCalls.has(task.id),
  );
  return [
    ...run.calls.map((call) => forCall(run, call)),
    ...idleTasks.map((task) => forTask(run, task)),
    ...run.locks.map((lock) => (!lock.held && goesOn(run) ? work("lock", lock.id) : undefined)),
    isOpening(run) ? work("open") : undefined,
    (nextReady(run) ?? nextDoomed(run)) ? work("schedule") : undefined,
    baselineIsDue(run) ? work("baseline") : undefined,
    isOver(run) ? work("finish") : undefined,
  ].filter((item) => item !== undefined);
}

function goesOn(run: RunState): boolean {
  return !run.stopping || owesLastRound(run);
}

function isOpening(run: RunState): boolean {
  const root = rootOf(run);
  const isIdle = !awaitsLock(run) && !run.calls[0] && !root.request && !awaitsModel(root);
  return run.plan.version === 0 && !run.stopping && isIdle;
}

function awaitsModel({ retryAt, permit }: TaskState): boolean {
  return retryAt !== undefined || permit?.held === false;
}

function baselineIsDue(run: RunState): boolean {
  return run.baseline?.recorded === false && goesOn(run) && !awaitsLock(run) && run.calls.every(isOwnWork);
}

function isQuiet(run: RunState): boolean {
  return run.calls.length === 0 && !rootOf(run).request && planIsSettled(run);
}

/** A steer that arrived while the checks ran reopens a task that passed them. */
function isConcluded(run: RunState, task: TaskState): boolean {
  return task.conclusion !== undefined && !(task.conclusion.passed && task.unread && isLoop(run, task));
}

function isOver(run: RunState): boolean {
  return (run.stopping ? !owesLastRound(run) : isConcluded(run, rootOf(run))) && isQuiet(run);
}

/** For a running task without open calls. */
function forTask(run: RunState, task: TaskState): Work | undefined {
  const isRoot = task.id === ROOT_TASK;
  if (task.request) return undefined;
  if (stopOf(run, task) || isConcluded(run, task)) {
    if (!isRoot) return work("settle", task.id);
    return owesLastRound(run) ? validation(run, task) : undefined;
  }
  if (awaitsModel(task)) return undefined;
  if (task.round?.judging) return work("judge", task.id);
  if (task.candidate !== undefined && !task.conclusion) return validation(run, task);
  return isRoot && run.input.workflow && !planIsSettled(run) ? undefined : work("step", task.id);
}

/** The run's checks wait for all else in it to end. A task's wait only for that task. */
function validation(run: RunState, task: TaskState): Work | undefined {
  const mustWait = run.baseline?.recorded === false || (task.id === ROOT_TASK && !isQuiet(run));
  return mustWait ? undefined : work("validate", task.id);
}

const { askUser, updatePlan, delegate, handoff } = RUNTIME_TOOLS;
const ANSWERED_BY_PLANNER: string[] = [askUser, updatePlan, delegate, handoff];

function forCall(run: RunState, call: Call): Work | undefined {
  const { callId, child } = call;
  const stopped = stopOfCall(run, call) !== undefined;
  if (call.running) return undefined;
  if (child?.runId) return stopped && !child.stopping ? work("child", callId) : undefined;
  if (stopped && (!isInDoubt(call) || run.stopping?.graceOver)) return work("close", callId);
  if (call.wait && !signalFor(run, call)) return undefined;
  if (call.retryAt || call.question !== undefined || awaitsApproval(call)) return undefined;
  if (call.awaitsBaseline && !run.baseline?.recorded) return undefined;
  if (child) return work("child", callId);
  if (call.origin === "model" && ANSWERED_BY_PLANNER.includes(call.tool)) {
    return call.tool === updatePlan && !planCallIsDue(run, call) ? undefined : work("answer", callId);
  }
  return awaitsItsTurn(run, call) || awaitsRebuild(run, call)
    ? undefined
    : work("call", callId, mailboxOf(run, call));
}

export function awaitsApproval(call: Call): boolean {
  return call.approval !== undefined && !call.approval.decided;
}

/** A model that edits and then tests in one reply means that order. Only reads may overtake each other. */
function awaitsItsTurn(run: RunState, call: Call): boolean {
  if (!call.folder || call.origin !== "model") return false;
  return run.calls
    .slice(0, run.calls.indexOf(call))
    .filter((earlier) => earlier.taskId === call.taskId && earlier.folder && !awaitsApproval(earlier))
    .some((earlier) => earlier.folder === "write" || call.folder === "write");
}

/** The call has written its plan, or has no tasks, so it only waits for the plan to progress. */
export function waitsForPlan(call: Call): boolean {
  const bringsNone = isRecord(call.arguments) && call.arguments.tasks == null;
  return call.taskId === ROOT_TASK && (call.wrotePlan === true || bringsNone);
}

function planCallIsDue(run: RunState, call: Call): boolean {
  if (waitsForPlan(call)) return planIsSettled(run) || run.plan.hasNews || rootOf(run).unread === true;
  return call.taskId !== ROOT_TASK || !atWork(run).some((task) => task.stopping);
}
