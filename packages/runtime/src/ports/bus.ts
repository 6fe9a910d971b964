import type { RunKey, StoredEvent } from "#contracts";

/**
 * Points at one item of work. `events` are the ones that made it due, ending at `seq`. They spare the receiver a
 * read, and are left out when they are large.
 */
export type Message = RunKey & { work: string; seq: number; events: StoredEvent[] };

export type Subscription = {
  /** Takes nothing more, and resolves once the handlers that are running have ended. */
  stop(): Promise<void>;
};

/** It may lose, repeat, delay or reorder any message, and it never throws for being offline. */
export interface Bus {
  /** A mailbox is a service's name, or `executor-` and a pool's, with `@` and an id for one volume's. */
  post(mailbox: string, message: Message, worker?: string): void;
  /** Gets the posts that name this worker. While nobody does, they go to their mailbox. Returns the way to stop. */
  receive(worker: string, onMessage: (mailbox: string, message: Message) => void): () => Promise<void>;
  /** Runs at most `slots` handlers at once, and takes no message for which it has no slot. */
  consume(mailbox: string, slots: number, handle: (message: Message) => Promise<void>): Subscription;
  /** Reaches whoever listens now, and is not stored. A topic is ids joined by dots. */
  signal(topic: string, data: unknown): void;
  /** Returns the function that stops listening. */
  listen(topic: string, onSignal: (data: unknown) => void): () => void;
}
