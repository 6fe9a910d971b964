import { AgentLoadError, event } from "#contracts";
import { dueWork, type RunState, startsWork, type WorkKind } from "#state";
import { type Message, nameOf, repeat, type Subscription } from "../ports/index.ts";
import { type Decision, NOTHING } from "./decision.ts";
import { handleFailure } from "./failures.ts";
import { withHeadStart } from "./head-start.ts";
import { trackInFlight } from "./in-flight.ts";
import { takeMessages } from "./intake.ts";
import { retryOutages } from "./retry.ts";
import type { Runtime } from "./runtime.ts";

/** Decides one item of work. `subject` is the id of the task, call or lock that it is about. */
export type Handler = (run: RunState, subject: string) => Decision | Promise<Decision>;

export type ActorOptions<Kind extends WorkKind> = {
  mailboxes: string[];
  /** How many messages of each mailbox it works on at once. A pool's and its volume's count together. */
  slots: number;
  handlers: Record<Kind, Handler>;
};

const HEARTBEAT_MS = 1_000;
/** Sooner than NATS delivers a message again. */
const FRESH_MS = 1_000;

/** The loop that all services share. Stopping it drains: it claims nothing more, and finishes what it holds. */
export async function startActor<Kind extends WorkKind>(
  runtime: Runtime,
  { mailboxes, slots, handlers }: ActorOptions<Kind>,
): Promise<Subscription> {
  const { store, bus, clock, runs, logger, workerId } = runtime;
  const handlerOf: Partial<Record<WorkKind, Handler>> = handlers;
  const retries = new Map<string, () => void>();
  let keepAlive: Subscription | undefined;

  async function decide(run: RunState, key: string): Promise<Decision> {
    const work = dueWork(run).find((due) => due.key === key);
    try {
      const decision = (work && (await handlerOf[work.kind]?.(run, work.subject))) ?? NOTHING;
      // This costs a thread, so only a process that holds claims has it.
      if (decision.perform) keepAlive ??= store.workers.keepAlive(workerId);
      // The scheduler records the deadline at its next sweep. Nothing may start in the meantime.
      if (clock.now() < (run.input.deadline ?? Infinity) || !decision.events.some(startsWork))
        return decision;
      await decision.undo?.();
      return { events: [], retryInMs: 250 };
    } catch (error) {
      if (error instanceof AgentLoadError) return defer(run, key, error.message);
      throw error;
    }
  }

  /** Keeps one timer for each work item, however many messages point at it. */
  function retryLater(mailbox: string, message: Message, ms: number): void {
    const name = `${nameOf(message)}/${message.work}`;
    if (retries.has(name)) return;
    const repost = () => {
      retries.delete(name);
      bus.post(mailbox, { ...message, events: [] });
    };
    retries.set(name, clock.after(ms, repost));
  }

  async function handle(mailbox: string, message: Message): Promise<void> {
    try {
      // Work that ended its process before its claim would leave no trace, so only a first delivery has a head start.
      let isFirst = message.events.some(({ at }) => clock.now() - at < FRESH_MS);
      const { run, decision } = await runs.answer(message, async (run) => {
        const decision = await decide(run, message.work);
        const mayStart = isFirst && decision.perform?.isHarmless;
        isFirst = false;
        return mayStart && decision.perform
          ? withHeadStart(clock, run, decision, decision.perform)
          : decision;
      });
      if (decision.retryInMs !== undefined) retryLater(mailbox, message, decision.retryInMs);
      if (decision.perform) await inFlight.perform(run, decision.perform);
    } catch (error) {
      await handleFailure(runtime, message, message.work, error);
    }
  }

  // The first beat precedes any claim, and the last follows the drain: one heartbeat spans them all.
  const beat = () => store.workers.beat({ id: workerId, mailboxes });
  await retryOutages(runtime, beat);
  const heartbeat = repeat(clock, HEARTBEAT_MS, () =>
    beat().catch((err: unknown) => logger.warn({ err }, "no heartbeat")),
  );
  const inFlight = trackInFlight(runtime);
  const intake = takeMessages(runtime, mailboxes, slots, handle);

  return {
    async stop() {
      await intake.stop();
      for (const cancel of retries.values()) cancel();
      await Promise.all([inFlight.stop(), heartbeat.stop(), keepAlive?.stop()]);
      await store.workers.leave(workerId).catch((err: unknown) => logger.warn({ err }, "could not sign off"));
    },
  };
}

/** Leaves the work to a process that can do it, and records why the run waits. */
export function defer(run: RunState, work: string, reason: string): Decision {
  if (run.deferred.some((deferral) => deferral.work === work)) return { events: [], retryInMs: 1_000 };
  return { events: [event("work.deferred", { work, reason })], retryInMs: 100 };
}
