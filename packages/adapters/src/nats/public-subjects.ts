import { nanos } from "nats";
import { messageOf } from "#base";
import { type PublicSubjects, UnavailableError } from "#runtime";
import { erasing } from "./erase.ts";
import type { Link } from "./link.ts";
import { inWaves, type Outgoing, publishStored } from "./publish.ts";
import { ensureStream, INPUT_QUEUE, type Queue, SIGNAL_QUEUE, STREAMS } from "./streams.ts";
import { subjectOf } from "./subjects.ts";
import { feedTrimmer } from "./trim.ts";

const REDELIVER = `-NAK ${JSON.stringify({ delay: nanos(1000) })}`;

export function publicSubjects(link: Link): PublicSubjects {
  const {
    connection,
    manager,
    options: { logger },
  } = link;
  const makeRoom = feedTrimmer(link);

  async function store(messages: Outgoing[], mediaType: string) {
    if (!link.isConnected()) throw new UnavailableError("NATS is out of reach.");
    try {
      await publishStored(connection, messages, mediaType);
    } catch (error) {
      // The stream may have been deleted. The caller tries again, and then finds it.
      const { replicas } = link.options;
      const streams = [STREAMS.events, STREAMS.rejected];
      await Promise.allSettled(streams.map((stream) => ensureStream(manager, stream, replicas)));
      throw error;
    }
  }

  const taking =
    (queue: Queue): PublicSubjects["takeInputs"] =>
    (slots, handle) =>
      link.pull(queue, slots, async ({ subject, reply, data, headers }) => {
        const input = {
          workspaceId: subject.slice(queue.subject.indexOf("*")),
          body: data,
          deliveries: deliveriesOf(reply),
          traceparent: headers?.get("traceparent") || undefined,
        };
        try {
          await handle(input);
          connection.publish(reply, "+ACK");
        } catch (error) {
          logger?.warn(`A message on ${subject} will be taken again: ${messageOf(error)}`);
          connection.publish(reply, REDELIVER);
        }
      });

  return {
    ...erasing(manager),
    takeInputs: taking(INPUT_QUEUE),
    takeSignals: taking(SIGNAL_QUEUE),

    publishRejection(workspaceId, json) {
      return store([{ subject: subjectOf.rejected(workspaceId), body: json }], "application/json");
    },

    async publishEvents(runs) {
      await makeRoom(runs.flat().reduce((bytes, { cloudEvent }) => bytes + cloudEvent.length, 0));
      // One server stores a prefix of what a connection sends. A cluster or a leaf node's link can drop
      // one message and store the next, so there a run's event waits until the one before it is stored.
      for (const wave of link.isDirect() ? [runs.flat()] : inWaves(runs)) {
        const messages = wave.map(({ event, cloudEvent }) => ({
          subject: subjectOf.event(event),
          body: cloudEvent,
        }));
        await store(messages, "application/cloudevents+json");
      }
    },
  };
}

/** The reply subject is `$JS.ACK.<stream>.<consumer>.<deliveries>.…`, with two more tokens in its longer form. */
function deliveriesOf(reply: string): number {
  const tokens = reply.split(".");
  return Number(tokens[tokens.length === 9 ? 4 : 6]);
}
