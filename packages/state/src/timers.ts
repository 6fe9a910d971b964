import { hashOf } from "./repeats.ts";
import type { Call, OpenRequest, RunState, TaskState } from "./run.ts";
import { isHard } from "./stopping.ts";
import { activeTasks } from "./tasks.ts";
import { endOfWait } from "./waits.ts";
import { awaitsApproval } from "./work.ts";

/** A healthy worker ends its own attempt at the timeout. It gets this long to say so. */
export const EXPIRY_MARGIN_MS = 5_000;

export type Timer = { at: number } & (
  | { kind: "deadline" | "grace" | "start" }
  | { kind: "request"; task: TaskState; request: OpenRequest }
  | { kind: "request_retry"; task: TaskState }
  | { kind: "attempt"; call: Call; running: NonNullable<Call["running"]> }
  | { kind: "call_retry" | "approval" | "wait"; call: Call }
);

/** Every moment at which the run changes if nothing else happens first. They are state, so they survive any crash. */
export function timersOf(run: RunState): Timer[] {
  if (run.result) return [];
  const timers: Timer[] = [];
  const { deadline } = run.input;
  if (deadline !== undefined && !isHard(run.stopping?.reason))
    timers.push({ kind: "deadline", at: deadline });
  if (run.stopping?.graceEndsAt) timers.push({ kind: "grace", at: run.stopping.graceEndsAt });
  if (run.startsAt && !run.stopping) timers.push({ kind: "start", at: run.startsAt });
  for (const task of activeTasks(run)) {
    const { request, retryAt } = task;
    if (request) timers.push({ kind: "request", task, request, at: request.expiresAt + EXPIRY_MARGIN_MS });
    if (retryAt) timers.push({ kind: "request_retry", task, at: retryAt });
  }
  for (const call of run.calls) {
    const { running, retryAt, approval } = call;
    if (running) timers.push({ kind: "attempt", call, running, at: running.expiresAt + EXPIRY_MARGIN_MS });
    if (retryAt) timers.push({ kind: "call_retry", call, at: retryAt });
    if (approval?.expiresAt && awaitsApproval(call))
      timers.push({ kind: "approval", call, at: approval.expiresAt });
    const waitEndsAt = endOfWait(run, call);
    if (waitEndsAt) timers.push({ kind: "wait", call, at: waitEndsAt });
  }
  return timers;
}

export function workersOf(run: RunState): string[] {
  const workers = new Set<string>();
  for (const { request } of activeTasks(run)) if (request) workers.add(request.worker);
  for (const { running } of run.calls) if (running) workers.add(running.worker);
  return [...workers];
}

/** Doubles from `firstMs` with each failure, up to half a minute. */
export function backoffMs(failures: number, firstMs = 500): number {
  return Math.min(30_000, firstMs * 2 ** Math.max(0, failures - 1));
}

/** Between half of `ms` and all of it, so that those who failed together don't return together. */
export function withJitter(ms: number, seed: string): number {
  return Math.round(ms * (1 - ((hashOf(seed) >>> 0) % 1_000) / 2_000));
}
