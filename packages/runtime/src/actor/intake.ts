import { sharedMailbox } from "#state";
import { type Message, nameOf, type Subscription, sleep } from "../ports/index.ts";
import { consumeFairly } from "./fairness.ts";
import type { Runtime } from "./runtime.ts";
import { Slots } from "./slots.ts";

/** A commit's message that has waited this long for a slot here is offered to the other processes too. */
const HOLD_MS = 250;

/**
 * Takes messages from the mailboxes, and those sent straight to this process because it has their run in memory.
 * One of those goes ahead only into a free slot. Else it joins its mailbox, so under load the order there holds.
 */
export function takeMessages(
  runtime: Runtime,
  mailboxes: string[],
  slots: number,
  handle: (mailbox: string, message: Message) => Promise<void>,
): Subscription {
  const { bus, clock, workerId } = runtime;
  const pools = new Map(mailboxes.map((mailbox) => [sharedMailbox(mailbox), new Slots(slots)]));
  const slotsOf = (mailbox: string) =>
    mailboxes.includes(mailbox) ? pools.get(sharedMailbox(mailbox)) : undefined;
  const direct = new Set<Promise<void>>();
  /** For each message that waits for a slot, the way to offer it to the other processes. */
  const waiting = new Map<string, () => void>();
  let isStopping = false;

  async function inTurn(mailbox: string, message: Message): Promise<void> {
    const pool = slotsOf(mailbox);
    const name = `${nameOf(message)}/${message.work}/${message.seq}`;
    const offer = () => (waiting.has(name) ? bus.post(mailbox, { ...message, events: [] }) : undefined);
    // An offer that comes back goes round again, and takes no second place in the line.
    if (waiting.has(name)) return sleep(clock, HOLD_MS).then(offer);
    waiting.set(name, offer);
    // A copy is not copied again. Else, once every message has to wait, a backlog would never shrink.
    // Whatever else comes without events looks like a copy, and is left to the sweep.
    const cancel = pool?.hasRoom || message.events.length === 0 ? undefined : clock.after(HOLD_MS, offer);
    await pool?.use(async () => {
      waiting.delete(name);
      cancel?.();
      return isStopping ? bus.post(mailbox, message) : handle(mailbox, message);
    });
  }

  const consumers = mailboxes.map((mailbox) =>
    consumeFairly(runtime, mailbox, slots, (message) => inTurn(mailbox, message)),
  );
  const stopReceiving = bus.receive(workerId, (mailbox, message) => {
    if (!slotsOf(mailbox)?.hasRoom) return bus.post(mailbox, message);
    const handling = inTurn(mailbox, message).finally(() => direct.delete(handling));
    direct.add(handling);
  });

  return {
    async stop() {
      isStopping = true;
      await stopReceiving();
      const stopped = consumers.map((consumer) => consumer.stop());
      for (const offer of waiting.values()) offer();
      await Promise.all([...stopped, ...direct]);
    },
  };
}
