import type { EventData, RunEvent, ToolResult } from "#contracts";
import type { Call, RunState, TaskState } from "./run.ts";
import { succeeded } from "./stopping.ts";
import { isOwnWork, plannedTasks, rootOf, taskOf, withTask } from "./tasks.ts";

/*
 * Work that fails or is superseded leaves its writes in the outside world. Whoever takes that work up makes
 * new calls with new keys, perhaps with other arguments or in another task, so writes are matched by tool.
 */

const union = (...lists: (string[] | undefined)[]) => [...new Set(lists.flatMap((list) => list ?? []))];

/** The tools with which the run, its tasks and their children have changed the outside world. */
export function writesOf(run: RunState): string[] {
  return union(...run.tasks.map((task) => task.wrote));
}

/** Writes to the folder don't count, because the checks look at the folder afresh. */
function isWrite(
  call: Pick<Call, "origin" | "folder">,
  intent: Pick<EventData<"tool.started">, "effect" | "confined"> | undefined,
  result: ToolResult,
): boolean {
  const reachesOut = intent !== undefined && intent.effect !== "read" && !intent.confined && !call.folder;
  return isOwnWork(call) && reachesOut && (succeeded(result) || result.status === "unknown");
}

function writesIn(call: Call, result: ToolResult): string[] {
  if (call.child) return Array.isArray(result.facts?.wrote) ? result.facts.wrote.map(String) : [];
  return isWrite(call, call.intent, result) ? [call.tool] : [];
}

/** A call that changed the outside world, or may have, with the latest word on it. */
export type Write = EventData<"tool.requested"> & { observation: string; isUnknown: boolean };

export function writesAmong(events: readonly RunEvent[]): Write[] {
  const requests = new Map<string, EventData<"tool.requested">>();
  const intents = new Map<string, EventData<"tool.started">>();
  const writes = new Map<string, Write>();
  for (const { type, data } of events) {
    if (type === "tool.requested") requests.set(data.callId, data);
    if (type === "tool.started") intents.set(data.callId, data);
    if (type !== "tool.finished" && type !== "effect.resolved") continue;
    const { callId, observation } = data;
    const call = requests.get(callId);
    if (call && (type === "tool.finished" ? isWrite(call, intents.get(callId), data) : writes.has(callId))) {
      const isUnknown = type === "tool.finished" && data.status === "unknown";
      writes.set(callId, { ...call, observation, isUnknown });
    }
  }
  return [...writes.values()];
}

function withEffect(run: RunState, tool: string): RunState {
  return run.tookEffect?.includes(tool) ? run : { ...run, tookEffect: union(run.tookEffect, [tool]) };
}

/** Where the unknown effect was all that a run lacked, a person's word that it was done completes the work. */
export function writesAfterResolution(run: RunState, resolution: EventData<"effect.resolved">): RunState {
  const { tool, outcome, attempt, signalId } = resolution;
  const isPersons = attempt === undefined && signalId === undefined;
  const completesIt = isPersons && run.result?.stopReason === "unknown_effect";
  return outcome === "done" && !completesIt && writesOf(run).includes(tool) ? withEffect(run, tool) : run;
}

function withWrites(run: RunState, task: TaskState, kind: "wrote" | "mayRepeat", tools: string[] = []) {
  if (tools.every((tool) => task[kind]?.includes(tool))) return run;
  return withTask(run, task.id, { [kind]: union(task[kind], tools) });
}

export function refutedAfterCall(
  run: RunState,
  call: Call,
  { verification, facts, recorded }: ToolResult,
): RunState {
  const isWrite = isOwnWork(call) && (call.intent ?? recorded)?.effect !== "read";
  const isRefuted = call.child ? facts?.hasRefutedWrite === true : isWrite && verification === "refuted";
  return isRefuted ? { ...run, hasRefutedWrite: true } : run;
}

export function writesAfterCall(run: RunState, call: Call, result: ToolResult): RunState {
  const tools = writesIn(call, result);
  if (tools.length === 0) return run;
  const known = call.child || result.status === "unknown" ? run : withEffect(run, call.tool);
  const noted = withWrites(known, taskOf(run, call.taskId), "wrote", tools);
  const childFailed = call.child && result.status !== "ok";
  return childFailed ? withWrites(noted, taskOf(noted, call.taskId), "mayRepeat", tools) : noted;
}

/** The root task may do a failed task's work itself, or plan it again. */
export function writesAfterTask(run: RunState, taskId: string): RunState {
  const { spec, status, wrote } = taskOf(run, taskId);
  return spec && status !== "succeeded" ? withWrites(run, rootOf(run), "mayRepeat", wrote) : run;
}

/**
 * The root task as a new plan leaves it: it answers for the writes of the last plan's tasks, and those of a
 * task that starts afresh could be made again.
 */
export function rootAfterReplan(run: RunState, startsAfresh: (taskId: string) => boolean): TaskState {
  const root = rootOf(run);
  const writers = plannedTasks(run).filter(({ wrote }) => wrote);
  if (writers.length === 0) return root;
  const redone = writers.filter(({ id }) => startsAfresh(id)).map(({ wrote }) => wrote);
  return { ...root, wrote: writesOf(run), mayRepeat: union(root.mayRepeat, ...redone) };
}
