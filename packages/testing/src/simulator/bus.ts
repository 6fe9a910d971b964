import type { Bus, Message } from "#runtime";
import type { Process } from "./process.ts";

const REDELIVERY_MS = 3_000;

/** The bus as one process sees it. `onPost` hears of each message as it leaves. */
export function busOf(process: Process, onPost: (message: Message) => void): Bus {
  const { clock, random, faults, bus } = process.world;

  function send(deliver: () => void): void {
    if (process.isDead || faults.strikes("lostMessage")) return;
    do {
      if (faults.strikes("delayedMessage")) clock.after(random.int(1, 4_000), deliver);
      else deliver();
    } while (faults.strikes("repeatedMessage"));
  }

  /** A message that its process doesn't live to acknowledge goes to another. */
  async function receive(mailbox: string, message: Message, handle: (message: Message) => Promise<void>) {
    const acknowledge = process.onEnd(() => clock.after(REDELIVERY_MS, () => bus.post(mailbox, message)));
    await process.awake();
    await handle(message).catch((error: unknown) =>
      process.world.fail(`A handler of ${mailbox} threw: ${String(error)}`),
    );
    process.faultPoint("before an acknowledgement");
    await process.awake();
    acknowledge();
  }

  return {
    post(mailbox, message, worker) {
      onPost(message);
      process.faultPoint("before a post");
      send(() => bus.post(mailbox, message, worker));
    },

    receive(worker, onMessage) {
      const stop = bus.receive(worker, (mailbox, message) =>
        process.after(0, () => onMessage(mailbox, message)),
      );
      process.onEnd(() => void stop());
      return stop;
    },
    consume(mailbox, slots, handle) {
      const consumer = bus.consume(mailbox, slots, (message) => receive(mailbox, message, handle));
      process.onEnd(() => void consumer.stop());
      return consumer;
    },
    signal: (topic, data) => send(() => bus.signal(topic, data)),
    listen(topic, onSignal) {
      const stop = bus.listen(topic, (data) => process.after(0, () => onSignal(data)));
      process.onEnd(stop);
      return stop;
    },
  };
}
