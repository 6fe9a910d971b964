import { setTimeout as sleep } from "node:timers/promises";
import { Events, type JetStreamManager, type Msg, type NatsConnection, NatsError } from "nats";
import { messageOf, SuretyError } from "#base";
import type { Subscription } from "#runtime";
import { type NatsOptions, RETRY_MS } from "./connection.ts";
import { Puller } from "./puller.ts";
import { ensureQueue, ensureStream, type Queue, STREAMS } from "./streams.ts";

export const API_TIMEOUT_MS = 2000;
const REPLICAS_NEED_CLUSTER = 10074;
const ACK_DELAY_MS = 50;

/** A connection that keeps its streams and consumers through outages. */
export class Link {
  readonly connection: NatsConnection;
  readonly manager: JetStreamManager;
  readonly options: NatsOptions;
  readonly #pullers = new Set<Puller>();
  readonly #unacknowledged: Msg[] = [];
  #online = true;

  constructor(connection: NatsConnection, manager: JetStreamManager, options: NatsOptions) {
    this.connection = connection;
    this.manager = manager;
    this.options = options;
    void this.#watchConnection();
  }

  isConnected() {
    return this.#online && !this.connection.isClosed();
  }

  /** Drops the message while NATS is out of reach. */
  send(subject: string, body: Uint8Array | string) {
    if (!this.isConnected()) return;
    try {
      this.connection.publish(subject, body);
    } catch (error) {
      this.options.logger?.error({ err: error }, `Could not send a message on ${subject}`);
    }
  }

  pull(queue: Queue, slots: number, handle: (message: Msg) => Promise<void>): Subscription {
    const { replicas, logger } = this.options;
    const ensure = () => ensureQueue(this.manager, queue, replicas);
    const puller = new Puller({ connection: this.connection, queue, slots, ensure, handle, logger });
    this.#pullers.add(puller);
    return { stop: () => puller.stop().finally(() => this.#pullers.delete(puller)) };
  }

  /** Acknowledgements are sent in batches, which saves a socket write for each message. */
  acknowledgeSoon(message: Msg) {
    if (this.#unacknowledged.push(message) === 1) setTimeout(() => this.acknowledge(), ACK_DELAY_MS);
  }

  acknowledge() {
    for (const { reply } of this.#unacknowledged.splice(0)) if (reply) this.send(reply, "");
  }

  async close() {
    await Promise.all([...this.#pullers].map((puller) => puller.stop()));
    this.acknowledge();
    if (this.isConnected()) {
      const flushed = Promise.allSettled([this.connection.flush()]);
      await Promise.race([flushed, sleep(API_TIMEOUT_MS, undefined, { ref: false })]);
    }
    await this.connection.close();
  }

  /** Keeps trying, because a cluster can't create streams until it has elected a leader. */
  async ensureStreams(signal?: AbortSignal) {
    const { replicas, logger } = this.options;
    for (let tries = 1; !this.connection.isClosed(); tries++) {
      try {
        for (const stream of Object.values(STREAMS)) await ensureStream(this.manager, stream, replicas);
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
    const { logger } = this.options;
    for await (const { type, data, permissionContext } of this.connection.status()) {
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
}
