import { INSPECT, ROOT_TASK, type ValidationResult } from "#contracts";
import { queuesAfterEnd, queuesAfterStart, queuesOfPlan } from "../queues.ts";
import type { Round, RunState } from "../run.ts";
import { findTask, newTask, taskOf, withCall, withTask } from "../tasks.ts";
import { rootAfterReplan, writesAfterTask } from "../writes.ts";
import { charge, type Reducers } from "./reducers.ts";

function withRound(run: RunState, taskId: string, change: Partial<Round>): RunState {
  const { round } = taskOf(run, taskId);
  return withTask(run, taskId, { round: round && { ...round, ...change } });
}

/** Remembers what the round's checks wrote, unless they disturbed the folder and the round is not voided. */
function endRound(run: RunState, taskId: string, { voided = false } = {}): RunState {
  const { round, voidedInARow } = taskOf(run, taskId);
  const [before, after] = (round?.findings ?? [])
    .filter(({ tool }) => tool === INSPECT)
    .map(({ result }) => result.facts);
  const closed = withTask(run, taskId, { round: undefined, voidedInARow: voided ? voidedInARow + 1 : 0 });
  if (round?.isLost) return withTask(closed, taskId, { voidedInARow });
  if (typeof before?.snapshot !== "string" || typeof after?.snapshot !== "string") return closed;
  const disturbed = Array.isArray(after.disturbed) && after.disturbed.length > 0;
  if (before.snapshot === after.snapshot || (disturbed && !voided)) return closed;
  return { ...closed, byChecks: [...run.byChecks, { before: before.snapshot, after: after.snapshot }] };
}

function conclude(run: RunState, taskId: string, passed: boolean, results: ValidationResult[]): RunState {
  const findings = taskOf(run, taskId).round?.findings ?? [];
  return withTask(endRound(run, taskId), taskId, { conclusion: { passed, results, findings } });
}

export const taskReducers = {
  "route.decided": (run, route) => ({ ...run, route }),

  "plan.committed": (run, { version, tasks, concurrency, kept, callId }) => {
    const keeps = new Set(kept);
    const fresh = new Set(tasks.map(({ id }) => id).filter((id) => !keeps.has(id)));
    const root = rootAfterReplan(run, (id) => fresh.has(id));
    const planned = {
      ...(callId ? withCall(run, callId, { wrotePlan: true }) : run),
      plan: { version, concurrency, hasNews: false },
      tasks: [
        root,
        ...tasks.map(
          (spec) => (keeps.has(spec.id) && findTask(run, spec.id)) || newTask(spec, root.mayRepeat),
        ),
      ],
    };
    return { ...planned, queues: queuesOfPlan(planned) };
  },

  "task.started": (run, { taskId }, { seq }) => {
    // A steer may precede the root task's start, so its history is the whole run's.
    if (taskId === ROOT_TASK) return withTask(run, taskId, { status: "running" });
    return {
      ...withTask(run, taskId, { status: "running", historyFrom: seq }),
      queues: queuesAfterStart(run, taskId),
    };
  },

  "task.stopping": (run, { taskId, reason, detail }) =>
    withTask(run, taskId, { stopping: { reason, detail } }),

  "task.finished": (run, { taskId, status, detail }) => {
    const ended = withTask(run, taskId, {
      status,
      detail,
      retryAt: undefined,
      permit: undefined,
      round: undefined,
      seenHashes: {},
    });
    const finished = { ...writesAfterTask(ended, taskId), queues: queuesAfterEnd(ended, taskId) };
    return status === "failed" && !run.plan.hasNews
      ? { ...finished, plan: { ...run.plan, hasNews: true } }
      : finished;
  },

  "candidate.proposed": (run, { taskId, text }) => withTask(run, taskId, { candidate: text }),

  "validation.started": (run, { taskId, round }) =>
    withTask(run, taskId, { rounds: round, round: { findings: [], judgements: [] } }),

  "judgement.requested": (run, { taskId, clauseIds }) => withRound(run, taskId, { judging: clauseIds }),

  "judgement.given": (run, judgement) => {
    const { taskId } = judgement;
    const judgements = [...(taskOf(run, taskId).round?.judgements ?? []), judgement];
    return withTask(withRound(run, taskId, { judging: undefined, judgements }), taskId, {
      failure: undefined,
    });
  },

  "validation.voided": (run, { taskId }) => endRound(run, taskId, { voided: true }),

  "validation.failed": (run, { taskId, results, feedback }) => {
    if (feedback === undefined) return conclude(run, taskId, false, results);
    const reopened = withTask(endRound(run, taskId), taskId, { candidate: undefined, outcome: undefined });
    return charge(reopened, taskId, { repairs: 1 });
  },

  "validation.passed": (run, { taskId, results, answer }) =>
    conclude(
      answer === undefined ? run : withTask(run, taskId, { candidate: answer }),
      taskId,
      true,
      results,
    ),
} satisfies Partial<Reducers>;
