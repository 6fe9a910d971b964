import { inspect } from "node:util";
import { afterAwake, catchStrays } from "#runtime";
import type { Job } from "./job.ts";

export type Ending = { value: unknown } | { error: unknown };

/** Why an attempt ends before its tool does. `stray` is an error from one of the tool's timers or callbacks. */
export type Interruption = { reason: "timeout" | "aborted" } | { reason: "stray"; error: unknown };

/** A tool that heeds its signal gets this long to say how it ended. */
const WIND_DOWN_MS = 500;

const ABORT_MESSAGES: Record<Interruption["reason"], string> = {
  timeout: "The call timed out.",
  aborted: "The call was stopped.",
  stray: "The call has failed.",
};

export type Limit = {
  signal: AbortSignal;
  interruption(): Interruption | undefined;
  /** Runs a function of the tool. It never rejects. */
  run(work: () => unknown): Promise<Ending>;
  /** Undefined if the limit came first. */
  within<Value>(work: Promise<Value>): Promise<Value | undefined>;
  release(): void;
};

/** Ends an attempt at its timeout, when its run no longer wants it, or when its tool throws a stray error. */
export function limitAttempt(
  { executor, run, call, tool }: Job,
  { endsAt }: { endsAt: number },
  unwanted: AbortSignal,
): Limit {
  const { clock, logger } = executor.runtime;
  const controller = new AbortController();
  let interruption: Interruption | undefined;
  let isReleased = false;
  let giveUp = () => {};
  const givenUp = new Promise<undefined>((resolve) => (giveUp = () => resolve(undefined)));

  function interrupt(why: Interruption): void {
    if (interruption) return;
    interruption = why;
    cancelTimer();
    cancelTimer = clock.after(WIND_DOWN_MS, giveUp);
    // The signal's listeners are the tool's code too.
    catchStrays(() => controller.abort(new Error(ABORT_MESSAGES[why.reason])), onStray);
  }

  function onStray(error: unknown): void {
    const { workspaceId, runId } = run;
    const cause = executor.secrets.mask(inspect(error));
    logger.error(
      { workspaceId, runId, callId: call.callId, tool: tool.name, cause },
      "a tool threw a stray error",
    );
    if (!isReleased) interrupt({ reason: "stray", error });
  }

  // Reconciling trusts "not done" soon after the timeout, so a tool that has it must stop on time by the clock.
  const onTimeout = () => interrupt({ reason: "timeout" });
  const leftMs = endsAt - clock.now();
  let cancelTimer = tool.reconcile ? clock.after(leftMs, onTimeout) : afterAwake(clock, leftMs, onTimeout);
  unwanted.addEventListener("abort", () => interrupt({ reason: "aborted" }));

  return {
    signal: controller.signal,
    interruption: () => interruption,
    run: (work) =>
      catchStrays(async () => work(), onStray).then(
        (value) => ({ value }),
        (error: unknown) => ({ error }),
      ),
    within: (work) => Promise.race([work, givenUp]),
    release() {
      isReleased = true;
      cancelTimer();
    },
  };
}
