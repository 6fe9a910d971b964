import { type Agent, CHECKOUT, type NewEvent, RESTORE, ROOT_TASK } from "#contracts";
import { requestCall } from "../checks.ts";
import type { RunState } from "../run.ts";
import { setupFailed } from "../stopping.ts";
import { findCall, isOwnWork } from "../tasks.ts";

/** A fork begins with tasks at work. They stand still until it has its slot and its files. */
export function whileForkPrepares<Work extends { kind: string; subject: string }>(
  run: RunState,
  due: Work[],
): Work[] {
  if (!run.input.fork || run.stopping) return due;
  const awaitsSlot = run.locks.some(({ id, held }) => id === "slot" && !held);
  if (!awaitsSlot && !(run.restore && !run.baseline?.recorded)) return due;
  return due.filter(({ kind, subject }) => {
    const call = kind === "call" ? findCall(run, subject) : undefined;
    return kind === "lock" || kind === "baseline" || (call && !isOwnWork(call));
  });
}

/** The next step towards a live fork's own checkout, which precedes its baseline. Undefined if none is left. */
export function checkOutFork(run: RunState, agent: Agent): NewEvent | undefined {
  const { restore, input } = run;
  return restore && prepare(run, agent, CHECKOUT, { source: { ...input.source, ref: restore.baseCommit } });
}

/** The same for the original's work. It follows the baseline, so that it counts as the fork's change. */
export function restoreFork(run: RunState, agent: Agent): NewEvent | undefined {
  const { baseCommit, patch } = run.restore ?? {};
  return patch && prepare(run, agent, RESTORE, { baseCommit, artifact: patch });
}

function prepare(run: RunState, agent: Agent, tool: string, args: unknown): NewEvent | undefined {
  const result = run.baseline?.findings.find((finding) => finding.tool === tool)?.result;
  if (!result)
    return requestCall(run, agent, { tool, arguments: args, taskId: ROOT_TASK, origin: "runtime" });
  if (result.status === "ok") return undefined;
  return setupFailed(`The fork's files could not be prepared. ${result.observation}`);
}
