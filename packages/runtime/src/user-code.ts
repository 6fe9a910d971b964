import type { Logger } from "pino";
import { afterAwake, type Clock } from "./ports/index.ts";
import { catchStrays } from "./strays.ts";

const TIMEOUT_MS = 60_000;
const GRACE_AFTER_ABORT_MS = 1_000;

/**
 * Runs a piece of users' code, which would otherwise hold a run and a slot for as long as it liked. It
 * rejects after `ms`, soon after `signal` fires, or on a stray error. The code itself can't be stopped.
 */
export function inTime<Value>(
  { clock, logger }: { clock: Clock; logger?: Logger },
  code: () => Value | PromiseLike<Value>,
  { ms = TIMEOUT_MS, signal }: { ms?: number; signal?: AbortSignal } = {},
): Promise<Value> {
  const timers: (() => void)[] = [];
  let hurry = () => {};
  let isOver = false;
  return new Promise<Value>((resolve, reject) => {
    const late = (limit: string) => () => reject(new Error(`it gave no answer within ${limit}`));
    timers.push(afterAwake(clock, ms, late(`${ms / 1000} s`)));
    hurry = () => void timers.push(clock.after(GRACE_AFTER_ABORT_MS, late("the call's time")));
    if (signal?.aborted) hurry();
    signal?.addEventListener("abort", hurry);
    const onStray = (err: unknown) =>
      isOver ? logger?.warn({ err }, "users' code threw after it had returned") : reject(err);
    Promise.resolve(catchStrays(code, onStray)).then(resolve, reject);
  }).finally(() => {
    isOver = true;
    signal?.removeEventListener("abort", hurry);
    for (const cancel of timers) cancel();
  });
}
