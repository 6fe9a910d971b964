import { setTimeout as sleep } from "node:timers/promises";
import { Events, type JetStreamManager, type Msg, type NatsConnection, NatsError, nanos } from "nats";
import { messageOf, type StoredEvent, SuretyError } from "#contracts";
import type { Bus, Letter, Subscription } from "../ports/bus.ts";
import { UnavailableError } from "../ports/log.ts";
import { dial, type NatsOptions, RETRY_MS } from "./connection.ts";
import { decodeLetter, encodeLetter } from "./letter.ts";
import { inWaves, type Outgoing, publishStored } from "./publish.ts";
import { Puller } from "./puller.ts";
import { ensureQueue, ensureStream, INPUT_QUEUE, mailboxQueue, type Queue, STREAMS } from "./streams.ts";
import { PREFIX, subjectOf } from "./subjects.ts";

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

export interface Nats extends Bus, PublicSubjects {
  isConnected(): boolean;
  /** How many letters wait in a mailbox. */
  depth(mailbox: string): Promise<number>;
  /** How many letters wait in each mailbox that has any. */
  depths(): Promise<Record<string, number>>;
  /** Stops every consumer, waits for their handlers, and sends what is still buffered. */
  close(): Promise<void>;
}

/** Resolves once NATS is up and has Surety's streams. */
export async function connectNats(options: NatsOptions): Promise<Nats> {
  const connection = await dial(options);
  try {
    if (!connection.info?.jetstream) {
      throw new SuretyError("nats_refused", "This NATS server has no JetStream. Start it with --jetstream.");
    }
    const manager = await connection.jetstreamManager({ checkAPI: false, timeout: API_TIMEOUT_MS });
    const nats = new NatsAdapter(connection, manager, options);
    await nats.ensureStreams(options.signal);
    return nats;
  } catch (error) {
    await connection.close();
    throw error;
  }
}

const API_TIMEOUT_MS = 2000;
const REPLICAS_NEED_CLUSTER = 10074;
const ACK_DELAY_MS = 50;
const REDELIVER = `-NAK ${JSON.stringify({ delay: nanos(1000) })}`;

class NatsAdapter implements Nats {
  readonly #connection: NatsConnection;
  readonly #manager: JetStreamManager;
  readonly #options: NatsOptions;
  readonly #pullers = new Set<Puller>();
  readonly #unacknowledged: Msg[] = [];
  #online = true;

  constructor(connection: NatsConnection, manager: JetStreamManager, options: NatsOptions) {
    this.#connection = connection;
    this.#manager = manager;
    this.#options = options;
    void this.#watchConnection();
  }

  post(mailbox: string, letter: Letter) {
    this.#send(subjectOf.mailbox(mailbox), encodeLetter(letter));
  }

  consume(mailbox: string, slots: number, handle: (letter: Letter) => Promise<void>) {
    return this.#pull(mailboxQueue(mailbox), slots, async (message) => {
      this.#acknowledgeSoon(message);
      await handle(decodeLetter(message.data));
    });
  }

  signal(topic: string, data: unknown) {
    this.#send(subjectOf.signal(topic), Buffer.from(JSON.stringify(data ?? null)));
  }

  listen(topic: string, onSignal: (data: unknown) => void) {
    if (this.#connection.isClosed()) return () => {};
    const subscription = this.#connection.subscribe(subjectOf.signal(topic), {
      // An error that got out of here would end the client's read loop.
      callback: (refusal, message) => {
        try {
          if (refusal) throw refusal;
          onSignal(message.json());
        } catch (error) {
          this.#options.logger?.error({ err: error }, `Dropped a signal on ${topic}`);
        }
      },
    });
    return () => subscription.unsubscribe();
  }

  takeInputs(slots: number, handle: (input: InputMessage) => Promise<void>) {
    return this.#pull(INPUT_QUEUE, slots, async (message) => {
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
        this.#options.logger?.warn(`An input on ${message.subject} will be taken again: ${messageOf(error)}`);
        message.respond(REDELIVER);
      }
    });
  }

  publishRejection(workspaceId: string, json: string) {
    return this.#store([{ subject: subjectOf.rejected(workspaceId), body: json }], "application/json");
  }

  async publishEvents(runs: FeedMessage[][]) {
    // One server stores a prefix of what a connection sends. A cluster that changes its leader can drop
    // one message and store the next, so there a run's event waits until the one before it is stored.
    for (const wave of this.#connection.info?.cluster ? inWaves(runs) : [runs.flat()]) {
      const messages = wave.map(({ event, cloudEvent }) => ({
        subject: subjectOf.event(event),
        body: cloudEvent,
      }));
      await this.#store(messages, "application/cloudevents+json");
    }
  }

  isConnected() {
    return this.#online && !this.#connection.isClosed();
  }

  async depth(mailbox: string) {
    return (await this.depths())[mailbox] ?? 0;
  }

  async depths() {
    this.#acknowledge();
    const { name } = STREAMS.mailboxes;
    const { state } = await this.#manager.streams.info(name, { subjects_filter: `${PREFIX.mailbox}*` });
    const counts = Object.entries(state.subjects ?? {});
    return Object.fromEntries(
      counts.map(([subject, count]) => [subject.slice(PREFIX.mailbox.length), count]),
    );
  }

  async close() {
    await Promise.all([...this.#pullers].map((puller) => puller.stop()));
    this.#acknowledge();
    if (this.isConnected()) {
      const flushed = Promise.allSettled([this.#connection.flush()]);
      await Promise.race([flushed, sleep(API_TIMEOUT_MS, undefined, { ref: false })]);
    }
    await this.#connection.close();
  }

  /** Keeps trying, because a cluster has no streams to give until it has chosen a leader. */
  async ensureStreams(signal?: AbortSignal) {
    const { replicas, logger } = this.#options;
    for (let tries = 1; !this.#connection.isClosed(); tries++) {
      try {
        for (const stream of Object.values(STREAMS)) await ensureStream(this.#manager, stream, replicas);
        return;
      } catch (error) {
        if (error instanceof NatsError && error.api_error?.err_code === REPLICAS_NEED_CLUSTER) {
          throw new SuretyError(
            "nats_refused",
            `NATS is one server, so it can't hold ${replicas} replicas. Ask for 1.`,
          );
        }
        if (tries % 20 === 2)
          logger?.warn(`Waiting for NATS to create Surety's streams: ${messageOf(error)}`);
        await sleep(RETRY_MS, undefined, { signal });
      }
    }
  }

  async #watchConnection() {
    const { logger } = this.#options;
    for await (const { type, data, permissionContext } of this.#connection.status()) {
      if (type === Events.Error)
        logger?.error({ error: data, ...permissionContext }, "NATS reports an error");
      if (type === Events.Disconnect) {
        this.#online = false;
        logger?.warn("Lost the connection to NATS");
      }
      if (type === Events.Reconnect) {
        this.#online = true;
        logger?.info("Connected to NATS again");
        this.ensureStreams().catch((error: unknown) => logger?.error(messageOf(error)));
        for (const puller of this.#pullers) puller.reconnected();
      }
    }
  }

  #send(subject: string, body: Uint8Array | string) {
    if (!this.isConnected()) return;
    try {
      this.#connection.publish(subject, body);
    } catch (error) {
      this.#options.logger?.error({ err: error }, `Could not send a message on ${subject}`);
    }
  }

  async #store(messages: Outgoing[], mediaType: string) {
    if (!this.isConnected()) throw new UnavailableError("NATS is out of reach.");
    try {
      await publishStored(this.#connection, messages, mediaType);
    } catch (error) {
      // The stream may have been deleted. The caller tries again, and then finds it.
      const { replicas } = this.#options;
      const streams = [STREAMS.events, STREAMS.rejected];
      await Promise.allSettled(streams.map((stream) => ensureStream(this.#manager, stream, replicas)));
      throw error;
    }
  }

  #pull(queue: Queue, slots: number, handle: (message: Msg) => Promise<void>): Subscription {
    const { replicas, logger } = this.#options;
    const ensure = () => ensureQueue(this.#manager, queue, replicas);
    const puller = new Puller({ connection: this.#connection, queue, slots, ensure, handle, logger });
    this.#pullers.add(puller);
    return { stop: () => puller.stop().finally(() => this.#pullers.delete(puller)) };
  }

  /**
   * A letter is acknowledged for arriving, not for being handled: a handler may run for minutes, and after
   * a crash the sweep posts the work again sooner than a redelivery would. Gathering the acknowledgements
   * keeps a write off each hop.
   */
  #acknowledgeSoon(message: Msg) {
    if (this.#unacknowledged.push(message) === 1) setTimeout(() => this.#acknowledge(), ACK_DELAY_MS);
  }

  #acknowledge() {
    for (const { reply } of this.#unacknowledged.splice(0)) if (reply) this.#send(reply, "");
  }
}

/** The reply subject is `$JS.ACK.<stream>.<consumer>.<deliveries>.…`, with two more tokens in its longer form. */
function deliveriesOf({ reply = "" }: Msg): number {
  const tokens = reply.split(".");
  return Number(tokens[tokens.length === 9 ? 4 : 6]);
}
