import { brief, messageOf, parseUserData } from "#base";
import {
  type Artifact,
  event,
  type FolderRules,
  isPending,
  type Pending,
  SignalArguments,
  type ToolResult,
} from "#contracts";
import { type ClaimedWork, type Decide, type Decision, HEAD_START_MS, NOTHING } from "#runtime";
import {
  backoffMs,
  contradiction,
  effectInDoubt,
  findCall,
  finishCall,
  isInDoubt,
  type RunState,
} from "#state";
import { allowanceFor } from "./allowance.ts";
import { toolContext } from "./context.ts";
import { hidesAnEffect } from "./doubt.ts";
import { filesAfter } from "./files.ts";
import type { Job } from "./job.ts";
import { type Ending, limitAttempt } from "./limit.ts";
import { resultOf } from "./result.ts";

export type Attempt = {
  number: number;
  endsAt: number;
  isEffect: boolean;
  /** If it is cut short, the outside world may have changed. */
  leavesDoubt: boolean;
  idempotencyKey: string;
  folder: FolderRules;
};

export type Stage = Parameters<ClaimedWork["run"]>[0];

/** Runs the tool, once, and records how that ended. */
export async function performAttempt(job: Job, attempt: Attempt, { signal, settle }: Stage): Promise<void> {
  const { tool, args, call, executor } = job;
  const { clock, logger } = executor.runtime;
  // Once its time is up, reconciling may have found the attempt "not done". Running now could repeat the effect.
  if (clock.now() >= attempt.endsAt) {
    if (isInDoubt(call)) return settle(expire(job, attempt, "timeout"));
    const observation = "This call's time ran out before it could begin, so it was not carried out.";
    return settle(
      whileHeld(job, attempt, {
        events: [finishCall(call, { status: "timeout", observation }, attempt.number)],
      }),
    );
  }

  const limit = limitAttempt(job, attempt, signal);
  const { context, artifacts } = toolContext(job, attempt, limit.signal);
  const allowance = allowanceFor(tool, context);
  async function record(ending: Ending): Promise<void> {
    if ("value" in ending && isPending(ending.value)) return settle(startWait(job, attempt, ending.value));
    const verify = () => "value" in ending && tool.verify?.(args, ending.value, allowance.context);
    const verifying = tool.verify && "value" in ending ? limit.within(limit.run(verify)) : undefined;
    const found = await resultOf(job, context, ending, attempt.isEffect, await verifying, artifacts);
    const result = { ...allowance.noted(found), ...(await filesAfter(job, context, attempt.endsAt)) };
    if (result.status === "unknown" || (attempt.leavesDoubt && hidesAnEffect(call, ending, result)))
      return settle(expire(job, attempt, "in_doubt", result.observation));
    if ("error" in ending && (await mayRetry(job)))
      return settle(expire(job, attempt, "failed", ending.error));
    return settle((run) => recordResult(run, job, attempt, result, artifacts));
  }

  try {
    const startedAt = clock.now();
    const running = limit.run(() => tool.run(args, allowance.context));
    const ending = await limit.within(running);
    if (clock.now() - startedAt < HEAD_START_MS) executor.quick.add(tool);
    else executor.quick.delete(tool);
    const interruption = limit.interruption();
    // An error after the abort is most likely the abort itself, and says nothing about the effect.
    if (ending && (!interruption || (attempt.leavesDoubt && "value" in ending))) return await record(ending);
    if (interruption?.reason !== "stray")
      await settle(cutShort(job, attempt, interruption?.reason ?? "timeout"));
    // Unlike an error that the tool throws itself, a stray one doesn't say that nothing happened.
    else if (attempt.leavesDoubt) await settle(expire(job, attempt, "in_doubt", interruption.error));
    else await record({ error: interruption.error });
    if (!attempt.leavesDoubt) return;
    running
      .then((late) => ("value" in late ? record(late) : undefined))
      .catch((err: unknown) => logger.error({ err, callId: call.callId }, "could not record a late result"));
  } finally {
    limit.release();
  }
}

/** The fence: once an attempt has expired, its number is no longer the call's, and its holder decides nothing. */
export function whileHeld({ call }: Job, attempt: Attempt, decision: Decision): Decide {
  return (run) => (findCall(run, call.callId)?.running?.attempt === attempt.number ? decision : NOTHING);
}

export function expire(
  job: Job,
  attempt: Attempt,
  reason: "timeout" | "aborted" | "in_doubt" | "failed",
  cause?: unknown,
): Decide {
  const { executor, call } = job;
  const detail = cause === undefined ? undefined : brief(executor.secrets.mask(messageOf(cause)), 500);
  const retryAt =
    reason === "aborted" ? undefined : executor.runtime.clock.now() + backoffMs(attempt.number, 250);
  const expired = event("attempt.expired", {
    callId: call.callId,
    attempt: attempt.number,
    reason,
    detail,
    retryAt,
  });
  return whileHeld(job, attempt, { events: [expired] });
}

async function mayRetry({ executor, call, tool, args }: Job): Promise<boolean> {
  if ((call.retries ?? 0) + 1 >= (tool.retry?.attempts ?? 1)) return false;
  if ((call.intent?.effect ?? tool.effect(args)) === "write") return false;
  return (await executor.runtime.store.format()) > 1;
}

/** Throws for a wait that can't be recorded, which ends the attempt as an interruption: its work has begun. */
export function startWait(job: Job, attempt: Attempt, { signal, seconds }: Pending): Decide {
  if (signal !== undefined || seconds === undefined)
    parseUserData(SignalArguments, { name: signal, timeoutSeconds: seconds }, "options for waitForSignal()");
  const until = seconds && job.executor.runtime.clock.now() + Math.ceil(seconds * 1000);
  const started = event("wait.started", { callId: job.call.callId, attempt: attempt.number, signal, until });
  return whileHeld(job, attempt, { events: [started] });
}

function cutShort(job: Job, attempt: Attempt, reason: "timeout" | "aborted"): Decide {
  const { call, tool, args } = job;
  if (attempt.leavesDoubt || reason === "aborted") return expire(job, attempt, reason);
  const observation = `This call did not finish within ${tool.timeoutMs(args)} ms, and was stopped.`;
  return whileHeld(job, attempt, {
    events: [finishCall(call, { status: "timeout", observation }, attempt.number)],
  });
}

/** A result that comes after its attempt has expired is still the truth about the effect, so it is recorded. */
function recordResult(
  run: RunState,
  { call }: Job,
  attempt: Attempt,
  result: ToolResult,
  artifacts: Artifact[],
): Decision {
  const open = findCall(run, call.callId);
  const finished = finishCall(call, result, attempt.number);
  if (open?.running?.attempt === attempt.number) return { events: [finished], artifacts };
  if (!attempt.leavesDoubt) return NOTHING;

  // That this attempt failed says nothing about one that ran after it.
  const isDone = result.status === "ok";
  const isLastRun = open
    ? open.runs === call.runs + 1
    : effectInDoubt(run, ({ callId }) => callId === call.callId)?.runs === call.runs + 1;
  if (!isDone && !isLastRun) return NOTHING;
  const resolved = event("effect.resolved", {
    callId: call.callId,
    taskId: call.taskId,
    tool: call.tool,
    outcome: isDone ? "done" : "failed",
    by: "late result",
    attempt: attempt.number,
    contradicts: contradiction(run, call.callId, isDone),
    observation: result.observation,
    evidence: result.evidence,
  });
  const isRunningAgain = open?.running && !open.running.reconciling;
  return { events: open && !isRunningAgain ? [resolved, finished] : [resolved], artifacts };
}
