import { event, type NewEvent, type RunKey } from "#contracts";
import {
  handleFailure,
  handOver,
  keyOf,
  type Runtime,
  repeat,
  SILENT_AFTER_MS,
  type Subscription,
  type Worker,
  waitingTopic,
} from "#runtime";
import { dueWork, type RunState, sharedMailbox } from "#state";
import { type Health, tick } from "./timers.ts";

/** The most that a timer is late, apart from the time to record it. */
const SWEEP_MS = 150;
const LEASE_CHECK_MS = 1_000;
const QUEUE_CHECK_MS = 1_000;
const BATCH = 200;

/**
 * The recurring poll of Postgres that makes JetStream dispensable: it fires timers, takes work from silent
 * workers, and posts again whatever is due in a run that stands still. It also says whose work waits, which
 * is how a workspace gets its share of workers that are busy with another's backlog.
 */
export function startSweep(runtime: Runtime): Subscription {
  const { store, bus, clock, runs, logger, workerId } = runtime;
  /** Undefined until this process has been in touch for long enough to judge others. */
  let alive: Worker[] | undefined;
  let isStopping = false;

  async function visit(key: RunKey, healthOf: (worker: string) => Health): Promise<void> {
    try {
      const { run, decision } = await runs.change(key, (run) => {
        const events = tick(run, clock.now(), healthOf);
        return { events: events.length > 0 ? events : unserved(run, alive) };
      });
      if (decision.events.length > 0) return;
      for (const { key: work, mailbox } of dueWork(run)) {
        // Any executor of the pool can decide what becomes of a call whose volume has none.
        const to = isServed(mailbox, alive) ? mailbox : sharedMailbox(mailbox);
        bus.post(to, { ...keyOf(run), work, seq: run.seq, events: [] });
      }
      for (const mailbox of new Set(dueWork(run).map(({ mailbox }) => mailbox)))
        bus.signal(waitingTopic(mailbox), run.workspaceId);
    } catch (error) {
      await handleFailure(runtime, key, "the sweep", error);
    }
  }

  async function sweepOverdue(): Promise<void> {
    for (let isFull = true; isFull && !isStopping; ) isFull = (await sweepBatch()) === BATCH;
  }

  async function sweepBatch(): Promise<number> {
    const overdue = await store.log.claimOverdue(clock.now(), BATCH);
    if (overdue.length === 0) return 0;
    const steady = steadyOf(await store.workers.alive(SILENT_AFTER_MS));
    await Promise.all(overdue.map((key) => visit(key, (id) => (steady.has(id) ? "steady" : "unsteady"))));
    return overdue.length;
  }

  /** After an outage of Postgres everyone looks silent, so a scheduler waits until its own heartbeat is steady. */
  async function aliveIds(): Promise<string[] | undefined> {
    const workers = await store.workers.alive(SILENT_AFTER_MS);
    alive = steadyOf(workers).has(workerId) ? workers : undefined;
    return alive?.map(({ id }) => id);
  }

  async function sweepLeases(): Promise<void> {
    const before = await aliveIds();
    const held = before ? await store.log.heldByOthersThan(before) : [];
    // A worker may have joined, and claimed, between those two reads.
    const after = held.length > 0 ? await aliveIds() : undefined;
    if (!after) return;
    await Promise.all(
      held.map((run) =>
        visit(run, (id) => (run.workers.includes(id) && !after.includes(id) ? "silent" : "unsteady")),
      ),
    );
  }

  /** A request that ends hands its place on. This is for the turns that time brings, and those lost in a crash. */
  async function sweepModelQueues(): Promise<void> {
    await handOver(runtime, await store.permits.sweep());
  }

  const warn = (err: unknown) => logger.warn({ err }, "a sweep failed, and will be repeated");
  const loops = [
    repeat(clock, SWEEP_MS, () => sweepOverdue().catch(warn)),
    repeat(clock, LEASE_CHECK_MS, () => sweepLeases().catch(warn)),
    repeat(clock, QUEUE_CHECK_MS, () => sweepModelQueues().catch(warn)),
  ];
  return {
    async stop() {
      isStopping = true;
      await Promise.all(loops.map((loop) => loop.stop()));
    },
  };
}

function steadyOf(workers: (Worker & { steadyMs: number })[]): Set<string> {
  return new Set(workers.filter(({ steadyMs }) => steadyMs >= SILENT_AFTER_MS).map(({ id }) => id));
}

function isServed(mailbox: string, alive: Worker[] | undefined): boolean {
  return alive?.some((worker) => worker.mailboxes.includes(mailbox)) ?? true;
}

/** Records why the run waits, if no living worker reads the mailbox of its work. */
function unserved(run: RunState, alive: Worker[] | undefined): NewEvent[] {
  return dueWork(run)
    .filter(({ mailbox }) => !isServed(sharedMailbox(mailbox), alive))
    .filter(({ key }) => !run.deferred.some(({ work }) => work === key))
    .map(({ key, mailbox }) => {
      const pool = /^executor-([^@]*)/.exec(mailbox)?.[1];
      const reason = pool
        ? `No executor serves the pool "${pool}". Start one.`
        : `No ${mailbox} is running. Start one.`;
      return event("work.deferred", { work: key, reason });
    });
}
