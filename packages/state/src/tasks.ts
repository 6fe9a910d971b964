import {
  type Agent,
  type JsonSchema,
  PLANNING_DEFAULTS,
  ROOT_TASK,
  type SourcedClause,
  type Task,
} from "#contracts";
import { reviewClause } from "./audit.ts";
import type { Call, RunState, TaskState } from "./run.ts";
import { NO_USAGE } from "./usage.ts";

export function newTask(spec?: Task, mayRepeat?: string[]): TaskState {
  return {
    id: spec?.id ?? ROOT_TASK,
    ...(spec && { spec }),
    ...(mayRepeat && { mayRepeat }),
    status: "queued",
    spent: NO_USAGE,
    historyFrom: 1,
    corrections: 0,
    seenHashes: {},
    rounds: 0,
    voidedInARow: 0,
  };
}

type PlanIndex = { positions: Map<string, number>; dependents: Map<string, Set<string>> };

/** A task keeps its position for as long as the plan stands, so one index serves all those states. */
const indexes = new WeakMap<RunState["plan"], PlanIndex>();

function indexOf({ plan, tasks }: RunState): PlanIndex {
  const known = indexes.get(plan);
  if (known) return known;
  const index: PlanIndex = { positions: new Map(), dependents: new Map() };
  for (const [position, { id, spec }] of tasks.entries()) {
    index.positions.set(id, position);
    for (const dependency of spec?.dependsOn ?? [])
      index.dependents.set(dependency, (index.dependents.get(dependency) ?? new Set<string>()).add(id));
  }
  indexes.set(plan, index);
  return index;
}

function positionOf(run: RunState, taskId: string): number | undefined {
  return taskId === ROOT_TASK ? 0 : indexOf(run).positions.get(taskId);
}

export function dependentsOf(run: RunState, taskId: string): TaskState[] {
  return Array.from(indexOf(run).dependents.get(taskId) ?? [], (id) => taskOf(run, id));
}

export function findTask(run: RunState, taskId: string): TaskState | undefined {
  return run.tasks[positionOf(run, taskId) ?? -1];
}

export function taskOf(run: RunState, taskId: string): TaskState {
  const task = findTask(run, taskId);
  if (!task) throw new Error(`Run ${run.runId} has no task ${taskId}.`);
  return task;
}

export function rootOf(run: RunState): TaskState {
  return taskOf(run, ROOT_TASK);
}

export function withTask(run: RunState, taskId: string, change: Partial<TaskState>): RunState {
  const changed = { ...taskOf(run, taskId), ...change };
  return { ...run, tasks: run.tasks.with(positionOf(run, taskId) ?? 0, changed) };
}

export function plannedTasks(run: RunState): TaskState[] {
  return run.tasks.slice(1);
}

export function isSettled(task: TaskState): boolean {
  return task.status !== "queued" && task.status !== "running";
}

/** The planned tasks that are running. */
export function atWork(run: RunState): TaskState[] {
  return run.queues.running.map((id) => taskOf(run, id));
}

/** The only tasks that can have a request, a timer or work of their own. */
export function activeTasks(run: RunState): TaskState[] {
  return [rootOf(run), ...atWork(run)];
}

/** A plan has no cycle, so a task that waits for a dependency leads to one in these lists. */
export function planIsSettled({ queues }: RunState): boolean {
  return queues.running.length + queues.unblocked.length + queues.doomed.length === 0;
}

/** Whether a model works the task step by step, and so can be steered and can repair. */
export function isLoop(run: RunState, task: TaskState): boolean {
  if (task.spec) return task.spec.kind === "agent" && task.spec.agentId === undefined;
  return run.input.workflow === undefined && run.route?.route !== "specialist";
}

/** The root task answers to the run's contract, and any other to its own acceptance. */
export function clausesOf(run: RunState, task: TaskState): SourcedClause[] {
  if (!task.spec) return [...run.contract.clauses, ...reviewClause(run, task)];
  const source = run.input.workflow ? "caller" : "model";
  return (task.spec.acceptance ?? []).map((clause) => ({ ...clause, source }));
}

/** The call is part of the work, and not of preparing or checking it. */
export function isOwnWork({ origin }: Pick<Call, "origin">): boolean {
  return origin === "model" || origin === "task";
}

export function findCall(run: RunState, callId: string): Call | undefined {
  return run.calls.find((call) => call.callId === callId);
}

export function callOf(run: RunState, callId: string): Call {
  const call = findCall(run, callId);
  if (!call) throw new Error(`Run ${run.runId} has no open call ${callId}.`);
  return call;
}

export function withCall(run: RunState, callId: string, change: Partial<Call>): RunState {
  const before = callOf(run, callId);
  return { ...run, calls: run.calls.map((call) => (call === before ? { ...call, ...change } : call)) };
}

export function withChild(run: RunState, callId: string, change: Partial<Call["child"]>): RunState {
  const { child } = callOf(run, callId);
  return withCall(run, callId, { child: child && { ...child, ...change } });
}

/** The id of the run's next call, or of one that comes `skip` calls after it. */
export function nextCallId(run: RunState, skip = 0): string {
  return `c${run.counts.calls + skip + 1}`;
}

export function rootRunIdOf(run: RunState): string {
  return run.input.parent?.rootRunId ?? run.runId;
}

/** How many more levels of children the run may have. */
export function depthLeft(run: RunState, { definition }: Agent): number {
  return Math.min(
    run.input.parent?.depthLeft ?? Infinity,
    definition.planning?.maxDepth ?? PLANNING_DEFAULTS.maxDepth,
  );
}

/** The agent's `output` shapes the run's answer, unless a caller's workflow takes the agent's place. */
export function outputSchemaOf(
  run: RunState,
  { definition }: Agent,
  task: TaskState,
): JsonSchema | undefined {
  return task.spec || run.input.workflow ? undefined : definition.output;
}
