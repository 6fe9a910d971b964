import type { Bus } from "#runtime";
import { directMessages } from "./direct.ts";
import type { Link } from "./link.ts";
import { decodeMessage, encodeMessage } from "./message.ts";
import { mailboxQueue, STREAMS } from "./streams.ts";
import { subjectOf } from "./subjects.ts";

export interface NatsBus extends Bus {
  /** How many messages wait in a mailbox. */
  depth(mailbox: string): Promise<number>;
}

export function natsBus(link: Link): NatsBus {
  const {
    connection,
    manager,
    options: { logger },
  } = link;
  const direct = directMessages(link);
  return {
    post(mailbox, message, worker) {
      if (worker) direct.send(worker, mailbox, message);
      else link.send(subjectOf.mailbox(mailbox), encodeMessage(message));
    },

    receive: direct.receive,

    consume(mailbox, slots, handle) {
      return link.pull(mailboxQueue(mailbox), slots, async (delivery) => {
        // Acknowledge on arrival, because a handler may run for minutes. After a crash the sweep posts
        // the work again sooner than a redelivery would.
        link.acknowledgeSoon(delivery);
        await handle(decodeMessage(delivery.data));
      });
    },

    signal(topic, data) {
      link.send(subjectOf.signal(topic), Buffer.from(JSON.stringify(data ?? null)));
    },

    listen(topic, onSignal) {
      if (connection.isClosed()) return () => {};
      const subscription = connection.subscribe(subjectOf.signal(topic), {
        // An error that got out of here would end the client's read loop.
        callback: (refusal, message) => {
          try {
            if (refusal) throw refusal;
            onSignal(message.json());
          } catch (error) {
            logger?.error({ err: error }, `Dropped a signal on ${topic}`);
          }
        },
      });
      return () => subscription.unsubscribe();
    },

    async depth(mailbox) {
      link.acknowledge();
      const subject = subjectOf.mailbox(mailbox);
      const { state } = await manager.streams.info(STREAMS.mailboxes.name, { subjects_filter: subject });
      return state.subjects?.[subject] ?? 0;
    },
  };
}
