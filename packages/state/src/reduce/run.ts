import type { RunEvent } from "#contracts";
import { FOLDER_HOME } from "../homes.ts";
import { received } from "../messages.ts";
import { EMPTY_QUEUES } from "../queues.ts";
import type { RunState } from "../run.ts";
import { GRACE_MS, isHard } from "../stopping.ts";
import { callOf, newTask, withCall, withChild, withTask } from "../tasks.ts";
import { NO_USAGE } from "../usage.ts";
import { forked } from "./fork.ts";
import { charge, type Reducers } from "./reducers.ts";

export function begin({ workspaceId, runId, seq, id, at, data }: RunEvent<"run.accepted">): RunState {
  return {
    workspaceId,
    runId,
    seq,
    firstEventId: id,
    lastEventId: id,
    acceptedAt: at,
    lastEventAt: at,
    input: data,
    ...(data.startAt !== undefined && data.startAt > at && { startsAt: data.startAt }),
    contract: { clauses: [], guards: [], sources: [] },
    plan: { version: 0, concurrency: 1, hasNews: false },
    tasks: [newTask()],
    queues: EMPTY_QUEUES,
    calls: [],
    counts: { calls: 0, requests: 0, children: 0 },
    locks: [],
    byChecks: [],
    unknown: [],
    unknownInChildren: false,
    memories: [],
    usage: NO_USAGE,
    spent: NO_USAGE,
    deferred: [],
  };
}

export const runReducers = {
  "run.accepted": (run) => {
    throw new Error(`Run ${run.runId} is accepted twice.`);
  },

  "run.forked": forked,

  "contract.extended": (
    run,
    { source, goal, clauses, guards, heldOut = run.contract.heldOut, audit = run.contract.audit },
  ) => ({
    ...run,
    contract: {
      goal: run.contract.goal ?? goal,
      clauses: [...run.contract.clauses, ...clauses],
      guards: [...run.contract.guards, ...guards],
      sources: [...run.contract.sources, source],
      ...(heldOut && { heldOut }),
      ...(audit && { audit }),
    },
  }),

  "message.received": received,

  "lock.requested": (run, lock) => ({ ...run, locks: [...run.locks, { ...lock, held: false }] }),

  "lock.acquired": (run, { id }) => ({
    ...run,
    locks: run.locks.map((lock) => (lock.id === id ? { ...lock, held: true } : lock)),
  }),

  "lock.released": (run, { id }) => ({ ...run, locks: run.locks.filter((lock) => lock.id !== id) }),

  "baseline.requested": (run, { callId }) => ({
    ...(callId ? withCall(run, callId, { awaitsBaseline: true }) : run),
    baseline: run.baseline ?? { findings: [], recorded: false },
  }),

  "baseline.recorded": (run) => ({
    ...run,
    baseline: { findings: run.baseline?.findings ?? [], recorded: true },
  }),

  /** The snapshots around its rounds went with it, and so did all that those checks wrote. */
  "checkout.lost": ({ homes: { [FOLDER_HOME]: _, ...homes } = {}, ...run }) => ({
    ...run,
    homes,
    byChecks: [],
    tasks: run.tasks.map((task) => (task.round ? { ...task, round: { ...task.round, isLost: true } } : task)),
  }),

  "child.requested": (run, { callId, ...child }) => withCall(run, callId, { child }),

  "child.started": (run, { callId, runId, budget }) => ({
    ...withChild(run, callId, { runId, slice: budget }),
    counts: { ...run.counts, children: run.counts.children + 1 },
  }),

  "child.stopping": (run, { callId }) => withChild(run, callId, { stopping: true }),

  "child.finished": (run, { callId, usage, spent, hasUnknownEffects }) => ({
    ...charge(run, callOf(run, callId).taskId, usage, spent),
    unknownInChildren: run.unknownInChildren || hasUnknownEffects,
  }),

  "work.deferred": (run, deferral) => ({
    ...run,
    deferred: [...run.deferred.filter(({ work }) => work !== deferral.work), deferral],
  }),

  "timer.fired": (run, fired) => {
    switch (fired.timer) {
      case "request":
        return withTask(run, fired.taskId, { retryAt: undefined });
      case "call":
        return withCall(run, fired.callId, { retryAt: undefined });
      case "start":
        return { ...run, startsAt: undefined };
      case "grace":
        return {
          ...run,
          stopping: run.stopping && { ...run.stopping, graceEndsAt: undefined, graceOver: true },
        };
    }
  },

  "run.stopping": (run, { reason, detail }, { at }) => ({
    ...run,
    stopping: { reason, detail, graceEndsAt: isHard(reason) ? at + GRACE_MS : undefined },
  }),

  "run.finished": (run, { result }) => ({ ...run, result, locks: [] }),
} satisfies Partial<Reducers>;
