import { ROOT_TASK, type TokenUsage } from "#contracts";
import { needsWarning } from "../repeats.ts";
import type { RunState } from "../run.ts";
import { taskOf, withTask } from "../tasks.ts";
import { charge, type Reducers } from "./reducers.ts";

/** A judge is part of the checks, which have a budget of their own. */
function closeRequest(run: RunState, taskId: string, tokens?: TokenUsage, refund = {}): RunState {
  const usage = { ...tokens, ...refund };
  const isCheck = taskOf(run, taskId).request?.purpose === "judge";
  return withTask(charge(run, taskId, usage, isCheck ? {} : usage), taskId, { request: undefined });
}

export const modelReducers = {
  "model.requested": (run, { taskId, request, purpose, worker, timeoutMs, reserved, manifest }, { at }) => {
    const charged = charge(run, taskId, { modelCalls: 1 }, purpose === "judge" ? {} : undefined);
    const permit = taskOf(run, taskId).permit?.id;
    const opened = withTask(charged, taskId, {
      request: { request, purpose, worker, reserved, expiresAt: at + timeoutMs, permit },
      permit: undefined,
      ...(purpose === "step" && {
        manifest,
        unread: undefined,
        unreadMessage: undefined,
        outcome: undefined,
        candidate: undefined,
        conclusion: undefined,
      }),
    });
    const isRootsStep = purpose === "step" && taskId === ROOT_TASK;
    return {
      ...opened,
      ...(isRootsStep && run.hasWoken && { hasWoken: undefined }),
      counts: { ...run.counts, requests: request },
      lastPlanner: worker,
    };
  },

  "model.responded": (run, { taskId, usage }) =>
    withTask(closeRequest(run, taskId, usage), taskId, { failure: undefined, outageSince: undefined }),

  "model.failed": (run, { taskId, error, usage, retryAt, outage, fallback }, { at }) => {
    const task = taskOf(run, taskId);
    const closed = closeRequest(run, taskId, usage, outage ? { modelCalls: -1 } : {});
    if (fallback) {
      const afresh = { failure: undefined, overflowedAt: undefined, outageSince: undefined };
      return withTask(closed, taskId, { onFallback: true, ...afresh });
    }
    const { count = 0, inOutage = 0 } = task.failure ?? {};
    const overflowed = error.code === "context_length" && task.request?.purpose === "step";
    const size = Object.values(task.manifest?.included ?? {}).reduce((sum, tokens) => sum + tokens, 0);
    return withTask(closed, taskId, {
      retryAt,
      failure: {
        error,
        count: count + 1,
        final: retryAt === undefined,
        inOutage: inOutage + (outage ? 1 : 0),
      },
      outageSince: task.outageSince ?? (outage ? at : undefined),
      overflowedAt: overflowed ? size : task.overflowedAt,
    });
  },

  "model.corrected": (run, { taskId, fault }) => {
    const { repeats = [], corrections } = taskOf(run, taskId);
    if (fault === "repeating") {
      const warned = repeats.map((repeat) => (needsWarning(repeat) ? { ...repeat, warned: true } : repeat));
      return withTask(run, taskId, { repeats: warned });
    }
    return withTask(run, taskId, { corrections: corrections + 1, failure: undefined });
  },

  "context.compacted": (run, { taskId, keptFrom }) =>
    withTask(run, taskId, { historyFrom: keptFrom, failure: undefined }),
} satisfies Partial<Reducers>;
