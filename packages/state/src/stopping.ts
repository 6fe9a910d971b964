import { brief, clip } from "#base";
import { event, type NewEvent, ROOT_TASK, type StopReason, type ToolResult } from "#contracts";
import { budgetStop, type Limit } from "./budget.ts";
import type { Call, RunState, Stop, TaskState } from "./run.ts";
import { isOwnWork, rootOf, taskOf } from "./tasks.ts";

/** How long reconciling may go on after a cancellation or the deadline. */
export const GRACE_MS = 10_000;

/** A hard stop aborts everything. Any other lets side effects in flight finish. */
export function isHard(reason: StopReason | undefined): boolean {
  return reason === "cancelled" || reason === "deadline";
}

const EXHAUSTED: StopReason[] = [
  "max_model_calls",
  "max_tool_calls",
  "max_tokens",
  "max_cost",
  "no_progress",
];

/** A run that ran out of budget or made no progress is still checked once, so that its result says how far it got. */
export function owesLastRound(run: RunState): boolean {
  const root = rootOf(run);
  return (
    run.stopping !== undefined &&
    EXHAUSTED.includes(run.stopping.reason) &&
    root.status === "running" &&
    root.conclusion === undefined
  );
}

export function stopOf(run: RunState, task: TaskState): Stop | undefined {
  return run.stopping ?? task.stopping;
}

export function stopOfCall(run: RunState, call: Call): Stop | undefined {
  const checksTheRun = call.taskId === ROOT_TASK && !isOwnWork(call);
  return checksTheRun && owesLastRound(run) ? undefined : stopOf(run, taskOf(run, call.taskId));
}

/** The root task's stop is the run's. */
export function stopTask(task: TaskState, { reason, detail }: Stop): NewEvent {
  if (task.id === ROOT_TASK) return event("run.stopping", { reason, detail });
  return event("task.stopping", { taskId: task.id, reason, detail });
}

export function setupFailed(detail: string): NewEvent {
  return event("run.stopping", { reason: "setup_failed", detail: brief(detail, 1_000) });
}

export function stopForBudget(run: RunState, task: TaskState, limit: Limit): NewEvent {
  const stop = budgetStop(run, task, limit);
  return stopTask(stop.ofTask ? task : rootOf(run), stop);
}

/** An attempt may have changed the outside world, and nobody knows yet. */
export function isInDoubt({ lost, wait, intent, notDone }: Call): boolean {
  return (lost ?? wait) !== undefined && intent?.effect !== "read" && !intent?.confined && !notDone;
}

/** A call that has been through two crashes runs alone, so nothing else can explain a third. */
export function isSuspect({ crashes }: Call): boolean {
  return (crashes?.count ?? 0) >= 3;
}

/** What a result says about a suspect. It is empty for any other call. */
export function suspicionOf(call: Call): string {
  if (!isSuspect(call)) return "";
  return ` Its executor died while it ran nothing else, so the tool "${call.tool}" is suspected of ending the process, as by process.exit or by running out of memory.`;
}

/** A last bound, as for an error's message. Long outputs become artifacts and are cut well below it. */
const MAX_OBSERVATION_CHARS = 32_000;

export function finishCall(
  call: Pick<Call, "callId" | "taskId">,
  result: ToolResult,
  attempt?: number,
): NewEvent {
  const observation = clip(result.observation, MAX_OBSERVATION_CHARS);
  return event("tool.finished", {
    callId: call.callId,
    taskId: call.taskId,
    attempt,
    ...result,
    observation,
  });
}

export function unknownEffect(call: Call): ToolResult {
  const { tool, lost } = call;
  const cause = lost?.detail ? ` (${lost.detail})` : "";
  return {
    status: "unknown",
    verification: "unverified",
    observation:
      `This call was interrupted${cause}, and it is not known whether it took effect. Do not assume either way. ` +
      `A person has to find out, and until then another call of ${tool} needs their approval.${suspicionOf(call)}`,
  };
}

/** The result of a call that a stop leaves open. */
export function stoppedResult(call: Call, stop: Stop): ToolResult {
  if (isInDoubt(call)) return unknownEffect(call);
  const fate = call.runs > 0 && !call.notDone ? "was stopped before it finished" : "was not carried out";
  return { status: "cancelled", observation: `This call ${fate}. ${stop.detail}` };
}

/** Whether the call did what it was asked to. A command or request that ran can still have failed. */
export function succeeded({ status, facts, verification }: ToolResult): boolean {
  const httpFailed = typeof facts?.status === "number" && facts.status >= 400;
  return status === "ok" && !facts?.exitCode && !httpFailed && verification !== "refuted";
}

/** What a stop or the deadline rules out. Reconciling only asks about work that started earlier. */
export function startsWork({ type, data }: NewEvent): boolean {
  return type === "model.requested" || (type === "tool.started" && !data.reconciling);
}
