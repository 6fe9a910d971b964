import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "#base";
import { describeExit, type Running } from "./child.ts";

const FIRST_DELAY_MS = 100;
const LONGEST_DELAY_MS = 5_000;

export interface Supervised {
  /** Resolves once the process is ready. The signal asks it to give up. */
  start(signal: AbortSignal): Promise<Running>;
  onStarted(pid: number): void;
  /** Told why the process is about to be started again. */
  onRestart(reason: string): void;
}

export interface Supervisor {
  /** The outcome of the first start. The supervisor keeps trying either way, until it is stopped. */
  started: Promise<unknown>;
  stop(): Promise<void>;
}

/** Keeps one process running: one that dies is started again, later each time that it dies young. */
export function supervise(supervised: Supervised): Supervisor {
  const stopping = new AbortController();
  const { signal } = stopping;

  async function start(): Promise<Running> {
    const running = await supervised.start(signal);
    supervised.onStarted(running.pid);
    return running;
  }

  async function untilExit(running: Running): Promise<string> {
    const stop = () => void running.stop();
    if (signal.aborted) stop();
    signal.addEventListener("abort", stop);
    const exit = await running.exited;
    signal.removeEventListener("abort", stop);
    return describeExit(exit);
  }

  async function keepRunning(first: Promise<Running>): Promise<void> {
    let delayMs = FIRST_DELAY_MS;
    // Whoever awaits `started` reports the first failure.
    let reason = await first.then(untilExit, () => undefined);
    while (!signal.aborted) {
      if (reason) supervised.onRestart(reason);
      await sleep(delayMs, undefined, { signal }).catch(() => undefined);
      if (signal.aborted) return;
      const since = Date.now();
      reason = await start().then(untilExit, (error) => `failed to start (${messageOf(error)})`);
      const diedYoung = Date.now() - since < LONGEST_DELAY_MS;
      delayMs = diedYoung ? Math.min(delayMs * 2, LONGEST_DELAY_MS) : FIRST_DELAY_MS;
    }
  }

  const started = start();
  const ended = keepRunning(started);
  return {
    started,
    stop() {
      stopping.abort();
      return ended;
    },
  };
}
