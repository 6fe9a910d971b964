import { setTimeout as sleep } from "node:timers/promises";
import { Events, type JetStreamManager, type NatsConnection } from "nats";
import { messageOf } from "#base";
import { type Subscription, UnavailableError } from "#runtime";
import { type NatsOptions, RETRY_MS } from "./connection.ts";
import { isLeftUnanswered } from "./publish.ts";
import { type Delivery, Puller } from "./puller.ts";
import { describeOutage, refusalOf } from "./refusals.ts";
import { ensureQueue, ensureStream, hasStream, type Queue, STREAMS } from "./streams.ts";

const API_TIMEOUT_MS = 2000;
const ACK_DELAY_MS = 50;

const apiPrefixOf = ({ domain }: NatsOptions) => (domain ? `$JS.${domain}.API` : "$JS.API");

export function managerOf(connection: NatsConnection, options: NatsOptions): Promise<JetStreamManager> {
  const apiPrefix = apiPrefixOf(options);
  return connection.jetstreamManager({ apiPrefix, checkAPI: false, timeout: API_TIMEOUT_MS });
}

/** A connection that keeps its streams and consumers through outages. */
export class Link {
  readonly connection: NatsConnection;
  readonly manager: JetStreamManager;
  readonly options: NatsOptions;
  readonly #pullers = new Set<Puller>();
  readonly #unacknowledged: Delivery[] = [];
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

  /** Whether the server at the other end holds the streams itself: no cluster or leaf node lies between. */
  isDirect(): boolean {
    const { info } = this.connection;
    const { domain } = this.options;
    if (!info?.jetstream || info.cluster) return false;
    return !domain || ("domain" in info && info.domain === domain);
  }

  /** Makes a missing stream anew, which a ready service would do at its next use. */
  async hasStreams(): Promise<boolean> {
    if (isLeftUnanswered(this.connection)) return false;
    const checks = Object.values(STREAMS).map(async (stream) => {
      if (!(await hasStream(this.manager, stream)))
        await ensureStream(this.manager, stream, this.options.replicas);
    });
    return Promise.all(checks).then(
      () => true,
      () => false,
    );
  }

  /** Drops the message while NATS is out of reach. */
  send(subject: string, body: Uint8Array | string, reply?: string) {
    if (!this.isConnected()) return;
    try {
      this.connection.publish(subject, body, reply ? { reply } : undefined);
    } catch (error) {
      this.options.logger?.error({ err: error }, `Could not send a message on ${subject}`);
    }
  }

  pull(queue: Queue, slots: number, handle: (delivery: Delivery) => Promise<void>): Subscription {
    const { replicas, logger } = this.options;
    const ensure = () => ensureQueue(this.manager, queue, replicas);
    const apiPrefix = apiPrefixOf(this.options);
    const puller = new Puller({
      connection: this.connection,
      apiPrefix,
      queue,
      slots,
      ensure,
      handle,
      logger,
    });
    this.#pullers.add(puller);
    return { stop: () => puller.stop().finally(() => this.#pullers.delete(puller)) };
  }

  /** Acknowledgements are sent in batches, which saves a socket write for each message. */
  acknowledgeSoon(delivery: Delivery) {
    if (this.#unacknowledged.push(delivery) === 1) setTimeout(() => this.acknowledge(), ACK_DELAY_MS);
  }

  acknowledge() {
    for (const { reply } of this.#unacknowledged.splice(0)) this.send(reply, "");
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
        // When two services create a stream at once, NATS counts its room twice. So ask again first.
        const refusal = tries > 2 && refusalOf(error, this.connection, this.options);
        if (refusal) throw refusal;
        const cause = describeOutage(error, this.options);
        if (tries % 20 === 3) logger?.warn(`Waiting for NATS to create Surety's streams: ${cause}`);
        await sleep(RETRY_MS, undefined, { signal }).catch(() => {
          throw new UnavailableError(`NATS did not create Surety's streams: ${cause}.`, { cause: error });
        });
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
