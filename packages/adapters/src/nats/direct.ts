import { setTimeout as sleep } from "node:timers/promises";
import { createInbox, type Msg } from "nats";
import type { Bus, Message } from "#runtime";
import type { Link } from "./link.ts";
import { decodeMessage, encodeMessage } from "./message.ts";
import { subjectOf } from "./subjects.ts";

const DRAIN_MS = 1_000;

/**
 * Messages for one worker, which skip JetStream. NATS answers one that nobody listens for with "no responders". Its
 * reply subject holds all that is needed to post it to its mailbox then, so nothing is kept meanwhile.
 */
export function directMessages(link: Link) {
  const { connection, options } = link;
  const inbox = createInbox();

  const listen = (
    subject: string,
    onMessage: (mailbox: string, pointer: Message, body: Uint8Array) => void,
  ) =>
    connection.subscribe(subject, {
      // An error that got out of here would end the client's read loop.
      callback(refusal: Error | null, { subject, reply, data }: Msg) {
        try {
          if (refusal) throw refusal;
          const address = (reply || subject).split(".").at(-1) ?? "";
          const [mailbox, workspaceId, runId, work, seq] = JSON.parse(
            Buffer.from(address, "base64url").toString(),
          );
          onMessage(mailbox, { workspaceId, runId, work, seq, events: [] }, data);
        } catch (error) {
          options.logger?.error({ err: error }, "Dropped a message for a worker");
        }
      },
    });
  listen(`${inbox}.*`, (mailbox, pointer) => link.send(subjectOf.mailbox(mailbox), encodeMessage(pointer)));

  return {
    send(worker: string, mailbox: string, message: Message): void {
      const { workspaceId, runId, work, seq } = message;
      const address = Buffer.from(JSON.stringify([mailbox, workspaceId, runId, work, seq])).toString(
        "base64url",
      );
      link.send(subjectOf.worker(worker), encodeMessage(message), `${inbox}.${address}`);
    },

    receive: ((worker, onMessage) => {
      const subscription = listen(subjectOf.worker(worker), (mailbox, _, body) =>
        onMessage(mailbox, decodeMessage(body)),
      );
      return async () => {
        // Draining lets what is on the wire arrive.
        if (link.isConnected())
          await Promise.race([
            subscription.drain().catch(() => {}),
            sleep(DRAIN_MS, undefined, { ref: false }),
          ]);
        subscription.unsubscribe();
      };
    }) satisfies Bus["receive"],
  };
}
