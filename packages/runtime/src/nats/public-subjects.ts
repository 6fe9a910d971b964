import { type Msg, nanos } from "nats";
import { messageOf, type StoredEvent } from "#contracts";
import type { Subscription } from "../ports/bus.ts";
import { UnavailableError } from "../ports/log.ts";
import type { Link } from "./link.ts";
import { inWaves, type Outgoing, publishStored } from "./publish.ts";
import { ensureStream, INPUT_QUEUE, STREAMS } from "./streams.ts";
import { PREFIX, subjectOf } from "./subjects.ts";
import { feedTrimmer } from "./trim.ts";

/** What another program published. `workspaceId` is the subject's last token, and nothing is checked yet. */
export type InputMessage = {
  workspaceId: string;
  body: Uint8Array;
  deliveries: number;
  traceparent?: string;
};

export type FeedMessage = { event: Omit<StoredEvent, "data">; cloudEvent: Uint8Array };

/** The subjects that other programs use. Unlike the bus it loses nothing, so its methods can fail. */
export interface PublicSubjects {
  /** An input is delivered again, to any gateway, until `handle` resolves for it. */
  takeInputs(slots: number, handle: (input: InputMessage) => Promise<void>): Subscription;
  /** Resolves once it is stored. */
  publishRejection(workspaceId: string, json: string): Promise<void>;
  /** Resolves once all are stored, each run's in its order. */
  publishEvents(runs: FeedMessage[][]): Promise<void>;
}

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

  return {
    takeInputs(slots, handle) {
      return link.pull(INPUT_QUEUE, slots, async (message) => {
        const input = {
          workspaceId: message.subject.slice(PREFIX.input.length),
          body: message.data,
          deliveries: deliveriesOf(message),
          traceparent: message.headers?.get("traceparent") || undefined,
        };
        try {
          await handle(input);
          message.respond("+ACK");
        } catch (error) {
          logger?.warn(`An input on ${message.subject} will be taken again: ${messageOf(error)}`);
          message.respond(REDELIVER);
        }
      });
    },

    publishRejection(workspaceId, json) {
      return store([{ subject: subjectOf.rejected(workspaceId), body: json }], "application/json");
    },

    async publishEvents(runs) {
      await makeRoom(runs.flat().reduce((bytes, { cloudEvent }) => bytes + cloudEvent.length, 0));
      // One server stores a prefix of what a connection sends. A cluster that changes its leader can drop
      // one message and store the next, so there a run's event waits until the one before it is stored.
      for (const wave of connection.info?.cluster ? inWaves(runs) : [runs.flat()]) {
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
function deliveriesOf({ reply = "" }: Msg): number {
  const tokens = reply.split(".");
  return Number(tokens[tokens.length === 9 ? 4 : 6]);
}
