import { setTimeout as pause } from "node:timers/promises";
import { z } from "zod";
import { parseUserData } from "#base";
import { type Runner, type RunnerOptions, startRunner } from "#host";
import type { RunRow, Store } from "#runtime";
import { SkippingClock } from "./clock.ts";

const Amount = z.number().nonnegative().optional();
const Duration = z.strictObject({ days: Amount, hours: Amount, minutes: Amount, seconds: Amount });
export type Duration = z.infer<typeof Duration>;

/** It keeps everything in memory, since a database's clock can't be moved. */
export type TestRunnerOptions = Omit<RunnerOptions, "databaseUrl" | "natsUrl">;

export type TestRunner = Runner & {
  /** The runner's time, in epoch milliseconds. `Date.now()` doesn't skip. */
  now(): number;
  /**
   * Lets so much time pass. It goes from timer to timer, and at each lets the runs do what they can, so it resolves
   * with every run ended or waiting. A tool or a model at work takes the real time that it needs.
   */
  skip(duration: Duration): Promise<void>;
};

const LOOK_EVERY_MS = 2;
/** The scheduler looks at models' queues this often. */
const QUEUE_STEP_MS = 1_000;

/** A runner for tests, whose time can be skipped. */
export async function createTestRunner(options: TestRunnerOptions = {}): Promise<TestRunner> {
  const clock = new SkippingClock();
  const { runner, store } = await startRunner(
    { ...options, databaseUrl: undefined, natsUrl: undefined },
    clock,
  );

  const isAtWork = ({ status, workers, ready = {}, wakeAt = Infinity, setAside }: RunRow) =>
    !setAside &&
    (workers.length > 0 || wakeAt <= clock.now() || (status !== "waiting" && Object.keys(ready).length > 0));

  const nextTick = async () =>
    (await store.schedules.wakingBy(Number.MAX_SAFE_INTEGER, 1))[0]?.wakeAt ?? Infinity;

  /** No row shows a lock or a permit that is being handed on, so nothing may have moved between two looks. */
  async function atRest(): Promise<RunRow[]> {
    for (let eventsBefore = -1; ; await pause(LOOK_EVERY_MS)) {
      if ((await nextTick()) <= clock.now()) continue;
      const rows = await allRuns(store);
      const events = rows.reduce((sum, { seq }) => sum + seq, 0);
      if (events === eventsBefore && !rows.some(isAtWork)) return rows.filter(({ setAside }) => !setAside);
      eventsBefore = events;
    }
  }

  const nextMoveOf = ({ wakeAt = Infinity, permits }: RunRow) =>
    Math.min(wakeAt, permits ? clock.now() + QUEUE_STEP_MS : Infinity);

  async function skip(duration: Duration): Promise<void> {
    const ms = millisecondsOf(parseUserData(Duration, duration, "duration for skip()"));
    let rows = await atRest();
    for (const end = clock.now() + ms; clock.now() < end; rows = await atRest()) {
      const moves = [await nextTick(), ...rows.map(nextMoveOf)];
      clock.jumpTo(moves.reduce((first, at) => Math.min(first, at), end));
    }
  }

  return { ...runner, now: () => clock.now(), skip };
}

function millisecondsOf({ days = 0, hours = 0, minutes = 0, seconds = 0 }: Duration): number {
  return Math.ceil((((days * 24 + hours) * 60 + minutes) * 60 + seconds) * 1_000);
}

async function allRuns({ tenants, log }: Store): Promise<RunRow[]> {
  const workspaces = await tenants.listWorkspaces();
  return (
    await Promise.all(workspaces.map(({ id }) => log.list({ workspaceId: id, limit: Infinity })))
  ).flat();
}
