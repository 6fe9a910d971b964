import { SuretyError } from "#base";
import type { Tick } from "#contracts";
import { type Runtime, type Schedule, type Subscription, ticksAfter } from "#runtime";
import { accept } from "../commands/accept.ts";
import { startPolling } from "../polling.ts";
import type { AcceptSettings } from "../settings.ts";
import { labelled, SCHEDULES_TOPIC } from "./save.ts";

/** A gateway sleeps until the next tick that it has seen, so this bounds only the cost of a lost signal. */
const POLL_MS = 5_000;
const RETRY_MS = 1_000;
const BATCH = 50;

/** Such as `nightly-20300131T020000Z`. */
function runIdOf(scheduleId: string, tickAt: number): string {
  return `${scheduleId}-${new Date(tickAt).toISOString().replace(/[-:]|\.\d+/g, "")}`;
}

/**
 * Starts the runs of schedules. Every gateway does, and a tick takes two saves. The first decides whether it gets a
 * run, and one gateway wins it. Then any gateway may start that run, since its id follows from the tick, and the
 * second save says that it exists. So a crash at any point leaves one run, or a tick that is still to be started.
 */
export function startTicker(runtime: Runtime, settings: AcceptSettings): Subscription {
  const { store, bus, clock, logger } = runtime;

  const polling = startPolling(runtime, "Schedules", async () => {
    const waking = await store.schedules.wakingBy(clock.now() + POLL_MS, BATCH);
    const now = clock.now();
    const due = waking.filter(({ wakeAt = now }) => wakeAt <= now);
    if (due.length === 0) return (waking[0]?.wakeAt ?? now + POLL_MS) - now;
    for (const result of await Promise.allSettled(due.map(advance)))
      if (result.status === "rejected") throw result.reason;
    return 0;
  });

  async function advance(schedule: Schedule): Promise<void> {
    const { lastTick, revision } = schedule;
    const progress = await (lastTick?.outcome === "starting" ? start(schedule, lastTick) : claim(schedule));
    await store.schedules.save({ ...schedule, ...progress, revision: runtime.newId() }, revision);
  }

  /** The next tick is the first after now, so all that were missed count as this one. */
  async function claim(schedule: Schedule): Promise<Partial<Schedule>> {
    const { workspaceId, definition, lastRunId: runId, nextAt: at = clock.now() } = schedule;
    const [nextAt] = ticksAfter(definition, Math.max(at, clock.now()), 1);
    const last = definition.overlap === "skip" && runId && (await store.log.row({ workspaceId, runId }));
    if (!last || last.status === "finished") return { nextAt, lastTick: { at, outcome: "starting" } };
    return {
      nextAt,
      wakeAt: nextAt,
      lastTick: { at, outcome: "skipped", detail: `Run ${runId} was unfinished.` },
    };
  }

  async function start(schedule: Schedule, { at }: Tick): Promise<Partial<Schedule>> {
    const { workspaceId, id, userId, definition, nextAt: wakeAt } = schedule;
    let runId = runIdOf(id, at);
    try {
      // An input that steers gives the id of the turn that took it.
      ({ runId } = await accept(
        runtime,
        settings,
        { workspaceId, runId, userId },
        labelled(id, definition.input),
      ));
    } catch (err) {
      if (!(err instanceof SuretyError) || err.code === "unavailable") {
        logger.warn({ err, workspaceId, runId }, "A schedule's run has not started, and is tried again");
        return { wakeAt: clock.now() + RETRY_MS };
      }
      // In a conflict the run exists, with the input that the schedule had a moment ago.
      if (err.code !== "run_conflict") {
        logger.warn({ err, workspaceId, runId }, "A schedule's run was refused");
        return { wakeAt, lastTick: { at, outcome: "refused", detail: err.message } };
      }
    }
    return { wakeAt, lastTick: { at, outcome: "started" }, lastRunId: runId };
  }

  const stopListening = bus.listen(SCHEDULES_TOPIC, polling.wake);
  return {
    stop() {
      stopListening();
      return polling.stop();
    },
  };
}
