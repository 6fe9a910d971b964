import { z } from "zod";
import { parseUserData, SuretyError } from "#base";
import {
  event,
  MAX_TASKS,
  type NewEvent,
  PLANNING_DEFAULTS,
  ReplanReason,
  Task,
  withUniqueIds,
} from "#contracts";
import {
  available,
  type Call,
  checkCostCap,
  isSettled,
  overdrafts,
  plannedTasks,
  planProblems,
  SHELL,
  stopTask,
  usesFolder,
} from "#state";
import type { Job } from "../job.ts";
import { routedTools } from "../route/taken.ts";
import { mayDelegate } from "./delegates.ts";
import { keptTasks } from "./revise.ts";

const Proposal = z.strictObject({
  tasks: z.array(Task).max(MAX_TASKS).superRefine(withUniqueIds),
  reason: ReplanReason.optional(),
});
type Proposal = z.infer<typeof Proposal>;

/** Version 1 is the root task alone, so a model's first plan is version 2, and no replan. */
const FIRST_OF_MODEL = 2;
const MAX_PROBLEMS_TOLD = 10;

/**
 * Commits the model's plan as a new version, or throws what is wrong with it. Tasks that it supersedes are
 * wound down first, and the call then comes here again.
 */
export function updatePlan(job: Job, call: Call): NewEvent[] {
  const { run, agent } = job;
  const proposal = parseUserData(Proposal, call.arguments, "plan");
  const { tasks, reason } = proposal;
  const kept = keptTasks(run, tasks);
  const problems = problemsOf(job, proposal, kept);
  if (problems.length > 0) {
    throw new SuretyError(
      "invalid_input",
      `The plan is refused: ${problems.slice(0, MAX_PROBLEMS_TOLD).join("; ")}.`,
    );
  }
  checkCostCap(
    agent,
    tasks.map(({ budget }) => budget),
  );

  const detail = "A new plan has superseded it.";
  const superseded = plannedTasks(run).filter((task) => !kept.has(task.id) && !isSettled(task));
  const endings = superseded.map((task) =>
    task.status === "running"
      ? stopTask(task, { reason: "cancelled", detail })
      : event("task.finished", { taskId: task.id, status: "cancelled", detail }),
  );
  if (superseded.some(({ status }) => status === "running")) return endings;
  const { version, concurrency } = run.plan;
  const plan = { version: version + 1, tasks, concurrency, kept: [...kept], reason, callId: call.callId };
  return [...endings, event("plan.committed", plan)];
}

function problemsOf(job: Job, { tasks, reason }: Proposal, kept: Set<string>): string[] {
  const { run, agent, task } = job;
  const { maxReplans = PLANNING_DEFAULTS.maxReplans } = agent.definition.planning ?? {};
  const replans = run.plan.version - FIRST_OF_MODEL;
  if (replans >= maxReplans) return [`it may be revised ${maxReplans} times, and has been`];
  const tools = routedTools(job);
  const hasShell = tools.some(({ name }) => name === SHELL);
  const some = (holds: (task: Task) => unknown, problem: string) =>
    tasks.filter(holds).map(({ id }) => `task "${id}" ${problem}`);
  return [
    ...(replans >= 0 && !reason ? [`a revision needs a reason: ${ReplanReason.options.join(", ")}`] : []),
    ...planProblems(tasks, { ...agent, tools }),
    // A check must not lend the model a power that its tools don't give it.
    ...some(
      ({ acceptance }) => !hasShell && acceptance?.some(({ check }) => check.kind === "command"),
      "has a command check, and you have no shell",
    ),
    ...some(
      ({ acceptance }) =>
        !tools.some((tool) => tool.folder) && !mayDelegate(job) && acceptance?.some(usesFolder),
      "checks a folder, and you have none",
    ),
    ...some(
      (task) => task.kind === "agent" && task.agentId && !mayDelegate(job),
      "is delegated, and delegation goes no deeper",
    ),
    ...some(
      ({ kind }) => (kind === "sleep" || kind === "signal") && !agent.definition.waits,
      "waits, and you may not",
    ),
    ...overdrafts(
      tasks.filter(({ id }) => !kept.has(id)),
      available(run, task),
    ),
  ];
}
