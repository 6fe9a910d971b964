import { type Lock, ROOT_TASK, SLEEP, type ToolResult, WAIT_FOR_SIGNAL } from "#contracts";
import type { Call, KeptSignal, RunState } from "./run.ts";
import { isHard, isInDoubt } from "./stopping.ts";
import { rootOf } from "./tasks.ts";

export const awaitedSignal = (call: Call) => call.wait?.signal ?? call.lateSignal;

/** The signal that is this call's to take. Of calls that wait for one name, the oldest goes first. */
export function signalFor(run: RunState, call: Call): KeptSignal | undefined {
  const name = awaitedSignal(call);
  if (name === undefined) return undefined;
  const ahead = run.calls.slice(0, run.calls.indexOf(call)).filter((other) => awaitedSignal(other) === name);
  return run.signals?.filter((kept) => kept.name === name)[ahead.length];
}

/** A message for the model must not lie unread for days, so it ends the model's own waits. */
function yieldsToNews(run: RunState, { taskId, tool, intent }: Call): boolean {
  const isOwnWait = taskId === ROOT_TASK && (tool === SLEEP.name || tool === WAIT_FOR_SIGNAL.name);
  return isOwnWait && intent?.effect === "read" && rootOf(run).unread === true;
}

/** When the call's wait ends without its signal. One that came in time wins, however late it is delivered. */
export function endOfWait(run: RunState, call: Call): number | undefined {
  if (!call.wait || signalFor(run, call)) return undefined;
  const endsNow = (isInDoubt(call) && isHard(run.stopping?.reason)) || yieldsToNews(run, call);
  return endsNow ? run.lastEventAt : call.wait.until;
}

export const isoTime = (ms: number) => new Date(ms).toISOString();

/** The result of a wait that leaves no doubt, and ends at `now` without a signal. */
export function resultOfWait({ wait: { signal, until = Infinity } = {} }: Call, now: number): ToolResult {
  const time = `It is now ${isoTime(now)}.`;
  if (now < until) {
    const plan = until < Infinity ? ` It was to last until ${isoTime(until)}.` : "";
    return { status: "interrupted", observation: `A message has cut this wait short.${plan} ${time}` };
  }
  return signal === undefined
    ? { status: "ok", observation: `The time has passed. ${time}` }
    : {
        status: "timeout",
        observation: `The signal ${JSON.stringify(signal)} did not come in time. ${time}`,
      };
}

/**
 * The locks that a sleeping run gives up, and those that it takes again. It keeps the folder's, on which its
 * proof rests. Then it also keeps its slot and doesn't return to its conversation's queue, because to wait for
 * an earlier lock while holding a later one could deadlock.
 */
export function locksInSleep({ locks }: RunState): { released: Lock[]; retaken: Lock[] } {
  const own = locks.map(({ held: _, ...lock }) => lock);
  return own.some(({ id }) => id === "folder")
    ? { released: own.filter(({ id }) => id === "conversation"), retaken: [] }
    : { released: own, retaken: own };
}
