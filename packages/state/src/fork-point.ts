import type { RunEvent } from "#contracts";
import { inheritedCount } from "./fork/history.ts";
import { reduce } from "./reduce/index.ts";
import type { RunState } from "./run.ts";
import { isOwnWork, rootOf } from "./tasks.ts";

/**
 * The state that a fork at event `at` begins with. Events that were committed together stay together, and
 * from there it goes back to the last state from which another run can go on. A fork is never taken back into
 * what it inherited, where it had another agent: it goes forward to its first such state instead.
 */
export function forkPoint(history: readonly RunEvent[], at: number): RunState | undefined {
  const inherited = inheritedCount(history);
  let run: RunState | undefined;
  let point: RunState | undefined;
  for (const [index, event] of history.entries()) {
    run = reduce(run, event);
    if (areTied(event, history[index + 1])) continue;
    if (event.seq > inherited && !isClaim(event) && canGoOn(run)) point = run;
    if (event.seq >= at && point) break;
  }
  return point;
}

const isClaim = ({ type }: RunEvent) => type === "model.requested" || type === "tool.started";

/** The events of one commit have one time, and each is caused by the one before it. */
function areTied(event: RunEvent, next: RunEvent | undefined): boolean {
  return next?.at === event.at && next.causedBy === event.id && !isClaim(event) && !isClaim(next);
}

/** A child belongs to one parent, and half a round of checks would mix the original's findings with the fork's. */
function canGoOn(run: RunState): boolean {
  const isEnding = run.stopping ?? run.result ?? rootOf(run).conclusion;
  const isChecking =
    run.baseline?.recorded === false || run.tasks.some(({ round }) => round) || !run.calls.every(isOwnWork);
  const needsChild = run.unknownInChildren || run.calls.some(({ child }) => child?.runId);
  return !isEnding && !isChecking && !needsChild;
}
