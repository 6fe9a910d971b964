import { createInbox, headers, type Msg, type NatsConnection } from "nats";
import { UnavailableError } from "#runtime";

export type Outgoing = { subject: string; body: Uint8Array | string };

const ACK_TIMEOUT_MS = 3000;
/** Longer than the feed waits between two tries. */
const SILENCE_COUNTS_MS = 15_000;

const unansweredAt = new WeakMap<NatsConnection, number>();

/** After a failed write, a stream of a newer NATS answers all but publishers. Only they can tell. */
export function isLeftUnanswered(connection: NatsConnection): boolean {
  return performance.now() - (unansweredAt.get(connection) ?? -Infinity) < SILENCE_COUNTS_MS;
}

/**
 * Resolves once a stream has stored every message. They share one inbox and one timer, where the client's
 * own `publish` would make a promise and a timer for each.
 */
export function publishStored(connection: NatsConnection, messages: Outgoing[], mediaType: string) {
  if (messages.length === 0) return Promise.resolve();
  const options = { reply: createInbox(), headers: headers() };
  options.headers.set("Content-Type", mediaType);

  let release = () => {};
  return new Promise<void>((resolve, reject) => {
    const fail = (why: string) => reject(new UnavailableError(`NATS did not store a message: ${why}.`));
    let awaited = messages.length;
    const inbox = connection.subscribe(options.reply, {
      callback(error, ack) {
        unansweredAt.delete(connection);
        const refusal = error?.message ?? refusalIn(ack);
        if (refusal) fail(refusal);
        else if (--awaited === 0) resolve();
      },
    });
    const timer = setTimeout(() => {
      unansweredAt.set(connection, performance.now());
      fail("it gave no answer");
    }, ACK_TIMEOUT_MS);
    release = () => {
      clearTimeout(timer);
      inbox.unsubscribe();
    };
    for (const { subject, body } of messages) connection.publish(subject, body, options);
  }).finally(() => release());
}

function refusalIn(ack: Msg): string | undefined {
  if (ack.headers?.code) return "no stream took it";
  return ack.json<{ error?: { description: string } }>().error?.description;
}

/** The first of every lane, then the second of every lane, and so on. */
export function inWaves<Item>(lanes: Item[][]): Item[][] {
  const waves: Item[][] = [];
  for (const lane of lanes) for (const [index, item] of lane.entries()) (waves[index] ??= []).push(item);
  return waves;
}
