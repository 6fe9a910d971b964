import { setTimeout as sleep } from "node:timers/promises";
import { createInbox, type Msg, type NatsConnection, nanos, type Subscription } from "nats";
import { messageOf } from "#base";
import { type NatsLogger, RETRY_MS } from "./connection.ts";
import type { Queue } from "./streams.ts";

/** Short, because a process that freezes goes on being sent messages until its pulls expire. */
const PULL_MS = 1000;
/** A pull that the server hasn't closed this long after its expiry is lost. */
const GRACE_MS = 1000;
const EXPIRED = 408;

export type Delivery = Pick<Msg, "subject" | "data" | "headers"> & { reply: string };

type Pull = { left: number; inbox: Subscription; watchdog: NodeJS.Timeout };

export type PullerOptions = {
  connection: NatsConnection;
  /** `$JS.API`, or that of a domain. */
  apiPrefix: string;
  queue: Queue;
  slots: number;
  /** Creates the stream and the consumer if they are missing. */
  ensure(): Promise<void>;
  handle(delivery: Delivery): Promise<void>;
  logger?: NatsLogger;
};

/**
 * Takes messages from a durable consumer, never more than it has free slots for. The client's own
 * `consume` can't do that: it refills its buffer as messages arrive, not as their handlers end.
 */
export class Puller {
  readonly #options: PullerOptions;
  readonly #pulls = new Set<Pull>();
  readonly #running = new Set<Promise<void>>();
  /** Messages asked for and not yet here. Each has a slot kept for it. */
  #asked = 0;
  #recovering = false;
  #stopped = false;

  constructor(options: PullerOptions) {
    this.#options = options;
    void this.#recover();
  }

  /** After a reconnect the server has forgotten our pulls, and perhaps the consumer too. */
  reconnected(): void {
    for (const pull of this.#pulls) this.#end(pull);
    void this.#recover();
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    // Draining lets what is already on the wire arrive, to be handed back at once.
    const drained = Promise.allSettled([...this.#pulls].map((pull) => pull.inbox.drain()));
    await Promise.race([drained, sleep(GRACE_MS, undefined, { ref: false })]);
    for (const pull of this.#pulls) this.#end(pull);
    await Promise.all(this.#running);
  }

  get #isOver() {
    return this.#stopped || this.#options.connection.isClosed();
  }

  /** Asks once half of what was asked for is used up, so that a busy mailbox costs few requests. */
  #refill() {
    const free = this.#options.slots - this.#running.size - this.#asked;
    if (free === 0 || free < this.#asked || this.#recovering || this.#isOver) return;

    const { connection, apiPrefix, queue } = this.#options;
    const reply = createInbox();
    const pull: Pull = {
      left: free,
      inbox: connection.subscribe(reply, {
        callback: (error, message) => {
          if (!error && message.subject !== reply) this.#take(pull, deliveryOf(message));
          else this.#close(pull, !error && message.headers?.code === EXPIRED);
        },
      }),
      watchdog: setTimeout(() => this.#close(pull, false), PULL_MS + GRACE_MS),
    };
    this.#pulls.add(pull);
    this.#asked += free;
    const request = JSON.stringify({ batch: free, expires: nanos(PULL_MS) });
    connection.publish(`${apiPrefix}.CONSUMER.MSG.NEXT.${queue.stream.name}.${queue.name}`, request, {
      reply,
    });
  }

  #take(pull: Pull, delivery: Delivery) {
    this.#asked--;
    if (--pull.left === 0) this.#end(pull);
    if (this.#stopped) {
      this.#options.connection.publish(delivery.reply, "-NAK");
      return;
    }
    const running = this.#options
      .handle(delivery)
      .catch((error: unknown) =>
        this.#options.logger?.error({ err: error }, `Dropped a message on ${delivery.subject}`),
      )
      .then(() => {
        this.#running.delete(running);
        this.#refill();
      });
    this.#running.add(running);
    this.#refill();
  }

  #close(pull: Pull, healthy: boolean) {
    this.#end(pull);
    if (healthy) this.#refill();
    else void this.#recover(RETRY_MS);
  }

  #end(pull: Pull) {
    if (!this.#pulls.delete(pull)) return;
    this.#asked -= pull.left;
    clearTimeout(pull.watchdog);
    pull.inbox.unsubscribe();
  }

  async #recover(afterMs = 0) {
    if (this.#recovering) return;
    this.#recovering = true;
    const { logger, queue } = this.#options;
    if (afterMs > 0) await sleep(afterMs);
    for (let tries = 1; !this.#isOver; tries++) {
      try {
        await this.#options.ensure();
        break;
      } catch (error) {
        if (tries % 20 === 0) logger?.warn(`Still can't read ${queue.subject}: ${messageOf(error)}`);
        await sleep(RETRY_MS);
      }
    }
    this.#recovering = false;
    this.#refill();
  }
}

/** A publisher's subject may have an `@`, at which a cluster parts it from the reply: see `mailboxToken`. */
function deliveryOf(message: Msg): Delivery {
  const [reply = "", ...start] = (message.reply ?? "").split("@");
  return {
    subject: [...start, message.subject].join("@"),
    reply,
    data: message.data,
    headers: message.headers,
  };
}
