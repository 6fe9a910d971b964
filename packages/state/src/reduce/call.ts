import {
  type EventData,
  REBUILD,
  ROOT_TASK,
  RUNTIME_TOOLS,
  SURVEY,
  Survey,
  type ToolResult,
} from "#contracts";
import { checkpointOf } from "../checkpoints.ts";
import { effectsAfter } from "../effects.ts";
import { homeKeyOf } from "../homes.ts";
import { repeatsAfter } from "../repeats.ts";
import type { Call, RunState } from "../run.ts";
import { isSuspect } from "../stopping.ts";
import { callOf, findCall, findTask, isOwnWork, taskOf, withCall, withTask } from "../tasks.ts";
import { refutedAfterCall, writesAfterCall, writesAfterResolution } from "../writes.ts";
import { charge, type Reducers } from "./reducers.ts";

function afterModelsCall(run: RunState, call: Call, result: ToolResult): RunState {
  const task = taskOf(run, call.taskId);
  const next = withTask(run, task.id, {
    // After a wait, any call may give something new.
    repeats: call.wait ? undefined : repeatsAfter(task.repeats, call, result),
    seenHashes: result.seen ? { ...task.seenHashes, ...result.seen } : task.seenHashes,
    outcome: call.child?.handoff && result.status === "ok" ? { tool: call.tool, result } : task.outcome,
  });
  if (result.status !== "ok") return next;
  if (call.tool === RUNTIME_TOOLS.updatePlan) return { ...next, plan: { ...run.plan, hasNews: false } };
  if (call.tool !== RUNTIME_TOOLS.remember) return next;
  return { ...next, memories: [...run.memories, { callId: call.callId, text: String(result.facts?.text) }] };
}

/** Hands a result to whoever asked for the call. */
function deliver(run: RunState, call: Call, result: ToolResult): RunState {
  if (call.origin === "model") return afterModelsCall(run, call, result);
  const finding = { tool: call.tool, clauseId: call.clauseId, result };
  if (call.origin === "task") return withTask(run, call.taskId, { outcome: finding });
  if (call.tool === REBUILD)
    return result.status === "ok" ? run : { ...run, rebuildFailure: result.observation };
  if (call.tool === SURVEY && result.status === "ok") return { ...run, survey: Survey.parse(result.facts) };
  if (call.tool === SURVEY) return withTask(run, ROOT_TASK, { outcome: finding });
  const { round } = taskOf(run, call.taskId);
  if (round)
    return withTask(run, call.taskId, { round: { ...round, findings: [...round.findings, finding] } });
  return { ...run, baseline: { recorded: false, findings: [...(run.baseline?.findings ?? []), finding] } };
}

function withPlace(run: RunState, { callId, worker, volume }: EventData<"tool.started">): RunState {
  const homes = volume ? { ...run.homes, [homeKeyOf(callOf(run, callId))]: volume } : run.homes;
  return { ...run, homes, lastExecutor: worker };
}

function withCheckpoint(run: RunState, result: ToolResult): RunState {
  const { seenAt = 0, tree, patch, seriesBytes = patch?.bytes ?? 0 } = checkpointOf(result) ?? {};
  return tree ? { ...run, checkpoint: { seenAt, tree, seriesBytes } } : run;
}

export const callReducers = {
  "tool.requested": (run, requested) => {
    const { taskId, origin } = requested;
    const charged = isOwnWork(requested) ? charge(run, taskId, { toolCalls: 1 }) : run;
    const corrected = origin === "model" && taskOf(run, taskId).corrections > 0;
    return {
      ...(corrected ? withTask(charged, taskId, { corrections: 0 }) : charged),
      calls: [...run.calls, { ...requested, attempts: 0, runs: 0 }],
      counts: { ...run.counts, calls: run.counts.calls + 1 },
    };
  },

  "input.requested": (run, { callId, question }) => withCall(run, callId, { question }),

  "approval.requested": (run, { callId, ...approval }, { at }) =>
    withCall(run, callId, { approval: { ...approval, requestedAt: at } }),

  "approval.decided": (run, decided) => {
    const { approval } = callOf(run, decided.callId);
    return withCall(run, decided.callId, { approval: approval && { ...approval, decided } });
  },

  "tool.started": (before, started, { at }) => {
    const run = withPlace(before, started);
    const { callId, attempt, worker, effect, toolVersion, idempotencyKey, reconciling = false } = started;
    const call = callOf(run, callId);
    const expiresAt = at + started.timeoutMs;
    const claimed = { attempts: attempt, running: { attempt, worker, expiresAt, reconciling } };
    if (reconciling) return withCall(run, callId, claimed);
    const args = started.arguments ?? call.arguments;
    return withCall(run, callId, {
      ...claimed,
      runs: call.runs + 1,
      intent: {
        effect,
        toolVersion,
        idempotencyKey,
        confined: !!started.confined,
        arguments: args,
        landsBy: expiresAt,
      },
      lost: undefined,
      notDone: undefined,
    });
  },

  "attempt.expired": (run, { callId, reason, detail, retryAt }, { at }) => {
    const { lost, crashes, retries = 0 } = callOf(run, callId);
    return withCall(run, callId, {
      ...(reason === "failed" && { notDone: true, retries: retries + 1 }),
      running: undefined,
      retryAt,
      crashes: reason === "worker_silent" ? { count: (crashes?.count ?? 0) + 1, at } : crashes,
      lost: lost
        ? { ...lost, failedReconciles: lost.failedReconciles + 1 }
        : { reason, detail, failedReconciles: 0 },
    });
  },

  "effect.not_found": (run, { callId, askAgainAt }) =>
    withCall(run, callId, { running: undefined, retryAt: askAgainAt, notDone: askAgainAt === undefined }),

  "effect.resolved": (run, resolution) => {
    const { callId, taskId } = resolution;
    const resolved = effectsAfter(writesAfterResolution(run, resolution), resolution);
    const task = findTask(run, taskId);
    const modelIsStillAtWork =
      task?.status === "running" && task.candidate === undefined && !findCall(run, callId);
    return modelIsStillAtWork ? withTask(resolved, taskId, { unread: true }) : resolved;
  },

  "tool.finished": (run, { callId, taskId, attempt: _, ...result }) => {
    const call = callOf(run, callId);
    let next = { ...withCheckpoint(run, result), calls: run.calls.filter((open) => open !== call) };
    const neverBegan = result.status === "cancelled" && call.attempts === 0 && !call.child?.runId;
    if (neverBegan && isOwnWork(call)) next = charge(next, taskId, { toolCalls: -1 });
    if (call.lost && isSuspect(call)) next = { ...next, suspects: [...(run.suspects ?? []), call.tool] };
    if (result.status === "unknown") {
      const { idempotencyKey } = call.intent ?? {};
      const { tool, runs, lateSignal: signal } = call;
      next = { ...next, unknown: [...run.unknown, { callId, taskId, tool, idempotencyKey, runs, signal }] };
    }
    return deliver(writesAfterCall(refutedAfterCall(next, call, result), call, result), call, result);
  },
} satisfies Partial<Reducers>;
