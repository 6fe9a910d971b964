import type { Message, Subscription } from "../ports/index.ts";
import { Backlog } from "./backlog.ts";
import type { Environment } from "./environment.ts";
import { waitingTopic } from "./signals.ts";

/** A workspace counts as active for this long after the last sign of its work. */
const ACTIVE_MS = 10_000;
const REBALANCE_MS = 500;

/**
 * Consumes a mailbox so that workspaces share the slots evenly, however long one's queue is.
 *
 * A mailbox is first come, first served until it is contended: every slot is taken, and several workspaces are
 * active. Then a second consumer reads ahead into a backlog, and each slot that comes free goes to the workspace
 * that holds the fewest. A crash loses the backlog, which does no harm: the sweep posts that work again.
 */
export function consumeFairly(
  { bus, clock }: Pick<Environment, "bus" | "clock">,
  mailbox: string,
  slots: number,
  handle: (message: Message) => Promise<void>,
): Subscription {
  const backlog = new Backlog();
  const running = new Set<Message>();
  const lastSeenAt = new Map<string, number>();
  let readAhead: Subscription | undefined;
  let cancelRebalance: (() => void) | undefined;
  let isStopping = false;

  const isFull = () => running.size >= slots;
  const slotsOf = (workspaceId: string) =>
    [...running].filter((one) => one.workspaceId === workspaceId).length;

  function isContended(): boolean {
    if (!isFull()) return false;
    for (const [workspaceId, at] of lastSeenAt)
      if (clock.now() - at > ACTIVE_MS) lastSeenAt.delete(workspaceId);
    const atWork = Array.from(running, ({ workspaceId }) => workspaceId);
    return new Set([...lastSeenAt.keys(), ...backlog.workspaces, ...atWork]).size > 1;
  }

  /** Handles the message, and then keeps its slot for as long as there is a backlog. */
  async function fillSlot(first: Message): Promise<void> {
    for (let next: Message | undefined = first; next; next = backlog.take(slotsOf)) await run(next);
  }

  async function run(message: Message): Promise<void> {
    running.add(message);
    markActive(message.workspaceId);
    await handle(message).finally(() => running.delete(message));
  }

  /** Reading ahead may have ended, or a slot come free, while the message was on its way. */
  async function addToBacklog(message: Message): Promise<void> {
    if (!readAhead || !isFull()) return bus.post(mailbox, message);
    backlog.add(message);
    markActive(message.workspaceId);
  }

  function markActive(workspaceId: string): void {
    lastSeenAt.set(workspaceId, clock.now());
    if (isStopping || readAhead || !isContended()) return;
    readAhead = bus.consume(mailbox, 1, addToBacklog);
    cancelRebalance = clock.after(REBALANCE_MS, rebalance);
  }

  /** Another instance may have free slots by now, so a part of the backlog goes back to the mailbox. */
  function rebalance(): void {
    if (!isContended()) return void stopReadingAhead();
    giveBack(slots);
    cancelRebalance = clock.after(REBALANCE_MS, rebalance);
  }

  function stopReadingAhead(): Promise<void> | undefined {
    const stopped = readAhead?.stop();
    readAhead = undefined;
    cancelRebalance?.();
    giveBack(Infinity);
    return stopped;
  }

  /** Begins with the workspace that holds the most slots, whose messages would wait longest here. */
  function giveBack(most: number): void {
    for (let count = 0; count < most; count++) {
      const message = backlog.take((workspaceId) => -slotsOf(workspaceId));
      if (!message) return;
      bus.post(mailbox, message);
    }
  }

  const consumer = bus.consume(mailbox, slots, fillSlot);
  const stopListening = bus.listen(waitingTopic(mailbox), (workspaceId) => markActive(String(workspaceId)));
  return {
    async stop() {
      isStopping = true;
      stopListening();
      await Promise.all([consumer.stop(), stopReadingAhead()]);
    },
  };
}
