import type { Logger } from "pino";
import type { Bus, Clock, Message } from "#runtime";
import { decodeMessage, encodeMessage } from "../nats/message.ts";

export type MemoryBus = Bus & { depth(mailbox: string): Promise<number> };

type Consumer = { slots: number; running: Set<Promise<void>>; handle(message: Message): Promise<void> };
type Mailbox = { messages: Uint8Array[]; consumers: Set<Consumer> };
type Listener = { onSignal(data: unknown): void };

/** A bus within one process. What it carries is copied as on the wire, and arrives on a later turn of `clock`. */
export function memoryBus(clock: Clock, logger?: Pick<Logger, "error">): MemoryBus {
  const mailboxes = new Map<string, Mailbox>();
  const receivers = new Map<string, Parameters<Bus["receive"]>[1]>();
  const topics = new Map<string, Set<Listener>>();

  function mailboxOf(name: string): Mailbox {
    const mailbox = mailboxes.get(name) ?? { messages: [], consumers: new Set() };
    mailboxes.set(name, mailbox);
    return mailbox;
  }

  function deliverSoon(mailbox: Mailbox) {
    if (mailbox.messages.length > 0) clock.after(0, () => deliver(mailbox));
  }

  function deliver(mailbox: Mailbox) {
    for (;;) {
      const consumer = [...mailbox.consumers].find(({ running, slots }) => running.size < slots);
      const bytes = consumer && mailbox.messages.shift();
      if (!bytes) return;
      // Consumers take turns.
      mailbox.consumers.delete(consumer);
      mailbox.consumers.add(consumer);
      const running = (async () => consumer.handle(decodeMessage(bytes)))()
        .catch((error: unknown) => logger?.error({ err: error }, "Dropped a message"))
        .then(() => {
          consumer.running.delete(running);
          deliverSoon(mailbox);
        });
      consumer.running.add(running);
    }
  }

  function tell(listener: Listener, topic: string, json: string) {
    try {
      if (topics.get(topic)?.has(listener)) listener.onSignal(JSON.parse(json));
    } catch (error) {
      logger?.error({ err: error }, `Dropped a signal on ${topic}`);
    }
  }

  function enqueue(name: string, bytes: Uint8Array) {
    const mailbox = mailboxOf(name);
    mailbox.messages.push(bytes);
    deliverSoon(mailbox);
  }

  return {
    post(name, message, worker) {
      const bytes = encodeMessage(message);
      if (!worker) return enqueue(name, bytes);
      clock.after(0, () => {
        const onMessage = receivers.get(worker);
        return onMessage ? onMessage(name, decodeMessage(bytes)) : enqueue(name, bytes);
      });
    },

    receive(worker, onMessage) {
      receivers.set(worker, onMessage);
      return async () => void receivers.delete(worker);
    },

    consume(name, slots, handle) {
      const mailbox = mailboxOf(name);
      const consumer: Consumer = { slots, handle, running: new Set() };
      mailbox.consumers.add(consumer);
      deliverSoon(mailbox);
      return {
        async stop() {
          mailbox.consumers.delete(consumer);
          await Promise.all(consumer.running);
        },
      };
    },

    signal(topic, data) {
      for (const listener of topics.get(topic) ?? []) {
        const json = JSON.stringify(data ?? null);
        clock.after(0, () => tell(listener, topic, json));
      }
    },

    listen(topic, onSignal) {
      const listener = { onSignal };
      topics.set(topic, (topics.get(topic) ?? new Set<Listener>()).add(listener));
      return () => {
        const listeners = topics.get(topic);
        if (listeners?.delete(listener) && listeners.size === 0) topics.delete(topic);
      };
    },

    depth: async (name) => mailboxOf(name).messages.length,
  };
}
