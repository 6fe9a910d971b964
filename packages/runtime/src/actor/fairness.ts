import type { Message, Subscription } from "../ports/index.ts";
import { Backlog } from "./backlog.ts";
import type { Environment } from "./environment.ts";
import { waitingTopic } from "./signals.ts";

/** A workspace counts as a rival for this long after the last sign of its work. */
const RIVAL_MS = 10_000;
const REVIEW_MS = 500;

/**
 * Consumes a mailbox so that workspaces share the slots evenly, however long one's backlog is.
 *
 * A mailbox is first come, first served, and that is all there is to it until every slot is taken while two
 * workspaces have work. Only then does a watcher read ahead, and each slot that comes free goes to the waiting
 * workspace that holds the fewest. What was read ahead is a note of due work and no claim: a crash loses
 * nothing that the sweep doesn't post again.
 */
export function consumeFairly(
  { bus, clock }: Pick<Environment, "bus" | "clock">,
  mailbox: string,
  slots: number,
  handle: (message: Message) => Promise<void>,
): Subscription {
  const backlog = new Backlog();
  const running = new Set<Message>();
  const seenAt = new Map<string, number>();
  const consumers = new Set<Subscription>();
  let watcher: Subscription | undefined;
  let callOffReview: (() => void) | undefined;
  let isStopping = false;

  /** From the workspace that holds the fewest slots, or with -1, the most. */
  function take(order: 1 | -1): Message | undefined {
    if (backlog.workspaces.length === 0) return undefined;
    const held = new Map<string, number>();
    for (const { workspaceId } of running) held.set(workspaceId, (held.get(workspaceId) ?? 0) + 1);
    return backlog.take((workspaceId) => order * (held.get(workspaceId) ?? 0));
  }

  /** A handler keeps its slot for the backlog, until its consumer is stopped. */
  function consume(capacity: number): Subscription {
    let isStopped = false;
    const subscription = bus.consume(mailbox, capacity, async (message) => {
      if (running.size >= slots) {
        backlog.add(message);
        return notice(message.workspaceId);
      }
      for (let next: Message | undefined = message; next; next = isStopped ? undefined : take(1))
        await run(next);
    });
    const consumer = {
      async stop() {
        isStopped = true;
        await subscription.stop();
        consumers.delete(consumer);
      },
    };
    consumers.add(consumer);
    return consumer;
  }

  async function run(message: Message): Promise<void> {
    running.add(message);
    notice(message.workspaceId);
    await handle(message).finally(() => running.delete(message));
  }

  function hasRivals(): boolean {
    for (const [workspaceId, at] of seenAt) if (clock.now() - at > RIVAL_MS) seenAt.delete(workspaceId);
    return (
      new Set([
        ...seenAt.keys(),
        ...backlog.workspaces,
        ...Array.from(running, (message) => message.workspaceId),
      ]).size > 1
    );
  }

  function notice(workspaceId: string): void {
    seenAt.set(workspaceId, clock.now());
    if (isStopping || running.size < slots) return;
    if (!watcher && hasRivals()) watcher = consume(1);
    callOffReview ??= clock.after(REVIEW_MS, review);
  }

  /** Another instance may have room by now, so some of what waits here goes back. Without rivals, all of it. */
  function review(): void {
    const isContended = running.size >= slots && hasRivals();
    callOffReview = isContended ? clock.after(REVIEW_MS, review) : undefined;
    if (isContended) return giveBack(slots);
    void watcher?.stop();
    watcher = undefined;
    giveBack(Infinity);
  }

  function giveBack(most: number): void {
    for (let count = 0, message; count < most && (message = take(-1)); count++) bus.post(mailbox, message);
  }

  consume(slots);
  const stopListening = bus.listen(waitingTopic(mailbox), (workspaceId) => notice(String(workspaceId)));
  return {
    async stop() {
      isStopping = true;
      stopListening();
      callOffReview?.();
      const stopped = Promise.all(Array.from(consumers, (consumer) => consumer.stop()));
      giveBack(Infinity);
      await stopped;
      giveBack(Infinity);
    },
  };
}
