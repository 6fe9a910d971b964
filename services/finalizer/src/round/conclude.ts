import { clip } from "#base";
import { event, type NewEvent } from "#contracts";
import {
  available,
  isLoop,
  REQUEST_LIMITS,
  type RunState,
  stopForBudget,
  type TaskState,
  unspent,
  usedUp,
} from "#state";
import { allPassed, type Ruling } from "./ruling.ts";

const MAX_FEEDBACK_CHARS = 4_500;
const MAX_FAILURES_TOLD = 10;

/**
 * A failure goes back to the model if a repair could help and the budget allows one. Otherwise it is final.
 * There is no verdict yet while children hold the last repairs, which they may give back.
 */
export function conclude(run: RunState, task: TaskState, rulings: Ruling[]): NewEvent[] {
  const verdict = { taskId: task.id, round: task.rounds, results: rulings.map(({ result }) => result) };
  if (allPassed(rulings)) return [event("validation.passed", verdict)];

  const isRepairable = isLoop(run, task) && !run.stopping && !rulings.some(({ broken }) => broken);
  if (!isRepairable) return [event("validation.failed", verdict)];
  const limit = usedUp(unspent(run, task), ["maxRepairs", ...REQUEST_LIMITS]);
  if (limit)
    return [event("validation.failed", verdict), ...(task.spec ? [] : [stopForBudget(run, task, limit)])];
  if (usedUp(available(run, task), ["maxRepairs"])) return [];
  return [event("validation.failed", { ...verdict, feedback: feedbackOn(rulings) })];
}

function feedbackOn(rulings: Ruling[]): string {
  const failures = rulings.filter(({ result }) => result.status === "failed");
  const told = failures.slice(0, MAX_FAILURES_TOLD);
  const share = Math.floor(MAX_FEEDBACK_CHARS / told.length);
  const reports = told.map(({ result, output }) =>
    clip(`Required: ${result.description}\nFound: ${result.detail}${output ? `\n${output}` : ""}`, share),
  );
  return [
    "Your answer is not accepted, because the runtime's checks failed.",
    ...reports,
    ...(failures.length > told.length ? [`${failures.length - told.length} more checks failed.`] : []),
    "Fix the causes, and undo any change to a file that must not change. Then give your final answer again.",
  ].join("\n\n");
}
