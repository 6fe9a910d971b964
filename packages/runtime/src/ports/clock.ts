/** Time is passed in, so that the simulator can own it. */
export interface Clock {
  now(): number;
  /** Returns the function that cancels it. */
  after(ms: number, callback: () => void): () => void;
}

export const systemClock: Clock = {
  now: Date.now,
  after(ms, callback) {
    const timer = setTimeout(callback, ms);
    return () => clearTimeout(timer);
  },
};

export function sleep(clock: Clock, ms: number): Promise<void> {
  return new Promise((resolve) => clock.after(ms, resolve));
}

/** How long users' code may block the event loop before the process is treated as frozen. */
export const MAX_BLOCKED_MS = 30_000;

const SLICE_MS = 1_000;
const LATE_MS = 250;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/**
 * A timeout that leaves out the time in which the event loop was blocked, up to `MAX_BLOCKED_MS`. A plain timer
 * fires first thing after a block, before the process has read the answers that arrived during it.
 */
export function afterAwake(clock: Clock, ms: number, callback: () => void): () => void {
  const cancelLatest = clock.after(Math.min(ms + MAX_BLOCKED_MS, LONGEST_TIMER_MS), fire);
  let cancelSlice: () => void;
  function wait(leftMs: number): void {
    const sliceMs = Math.min(leftMs, SLICE_MS);
    const startedAt = clock.now();
    cancelSlice = clock.after(sliceMs, () => {
      const passedMs = Math.max(clock.now() - startedAt, sliceMs);
      if (passedMs > sliceMs + LATE_MS) wait(leftMs);
      else if (passedMs < leftMs) wait(leftMs - passedMs);
      else fire();
    });
  }
  function cancel(): void {
    cancelLatest();
    cancelSlice();
  }
  function fire(): void {
    cancel();
    callback();
  }
  wait(ms);
  return cancel;
}

/** Runs `job` now, and again `ms` after each time it ends. `job` must handle its own errors. */
export function repeat(clock: Clock, ms: number, job: () => Promise<void>): { stop(): Promise<void> } {
  let stopped = false;
  let cancel = () => {};
  let running: Promise<void>;
  const turn = () => {
    running = job().then(() => {
      if (!stopped) cancel = clock.after(ms, turn);
    });
  };
  turn();
  return {
    stop() {
      stopped = true;
      cancel();
      return running;
    },
  };
}
