import { callOf, taskOf, withCall, withChild, withTask } from "../tasks.ts";
import type { Reducers } from "./reducers.ts";

const EXPIRIES = { timeout: "its signal did not come in time", aborted: "the run was stopped" };

export const waitReducers = {
  "wait.started": (run, { callId, signal, until }) =>
    withCall(run, callId, { running: undefined, lost: undefined, wait: { signal, until } }),

  "wait.expired": (run, { callId, reason }) =>
    withCall(run, callId, {
      wait: undefined,
      lateSignal: callOf(run, callId).wait?.signal,
      lost: { reason, detail: EXPIRIES[reason], failedReconciles: 0 },
    }),

  "signal.received": (run, { name }, { seq }) => ({
    ...run,
    signals: [...(run.signals ?? []), { name, seq }],
  }),

  "signal.delivered": (run, { seq }) => ({
    ...run,
    signals: run.signals?.filter((kept) => kept.seq !== seq),
  }),

  "run.suspended": (run, suspended) => ({ ...run, suspended }),
  "run.resumed": (run) => ({ ...run, suspended: undefined, hasWoken: true }),
  "context.updated": (run, { through }) => ({ ...run, hasWoken: undefined, toldThrough: through }),
  "child.suspended": (run, { callId }) => withChild(run, callId, { suspended: true }),
  "child.resumed": (run, { callId }) => withChild(run, callId, { suspended: undefined }),

  "permit.requested": (run, { taskId, ...permit }, { at }) =>
    withTask(run, taskId, {
      permit: { ...permit, held: false },
      outageSince: taskOf(run, taskId).outageSince ?? (permit.reason === "outage" ? at : undefined),
    }),

  "permit.acquired": (run, { taskId }) => {
    const { permit } = taskOf(run, taskId);
    return withTask(run, taskId, { permit: permit && { ...permit, held: true } });
  },

  "permit.released": (run, { taskId }) => withTask(run, taskId, { permit: undefined }),
} satisfies Partial<Reducers>;
