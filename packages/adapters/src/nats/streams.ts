import {
  AckPolicy,
  DiscardPolicy,
  type JetStreamManager,
  NatsError,
  nanos,
  RetentionPolicy,
  StorageType,
  type StreamConfig,
} from "nats";
import { mailboxToken, PREFIX, subjectOf } from "./subjects.ts";

const MB = 1024 * 1024;
const MINUTE_MS = 60_000;
const WEEK_MS = 7 * 24 * 60 * MINUTE_MS;

type Stream = Partial<StreamConfig> & { name: string };

/** What others publish has no other copy, so none of it expires, and a full stream refuses the publisher. */
const FROM_OUTSIDE = {
  retention: RetentionPolicy.Workqueue,
  discard: DiscardPolicy.New,
  // The shortest that NATS allows. It would drop a message whose Nats-Msg-Id another workspace has used.
  duplicate_window: nanos(100),
};

export const STREAMS = {
  /** Kept in memory and for a short time, since the sweep posts again whatever is still due. */
  mailboxes: {
    name: "SURETY_MAILBOXES",
    subjects: [`${PREFIX.mailbox}*`],
    retention: RetentionPolicy.Workqueue,
    storage: StorageType.Memory,
    max_bytes: 128 * MB,
    max_age: nanos(10 * MINUTE_MS),
  },
  inputs: { ...FROM_OUTSIDE, name: "SURETY_INPUTS", subjects: [`${PREFIX.input}*`], max_bytes: 256 * MB },
  signals: {
    ...FROM_OUTSIDE,
    name: "SURETY_SIGNALS",
    subjects: [`${PREFIX.runSignal}*`],
    max_bytes: 64 * MB,
  },
  rejected: {
    name: "SURETY_REJECTED",
    subjects: [`${PREFIX.rejected}*`],
    max_bytes: 64 * MB,
    max_age: nanos(WEEK_MS),
  },
  events: {
    name: "SURETY_EVENTS",
    subjects: [`${PREFIX.events}>`],
    max_bytes: 512 * MB,
    max_age: nanos(WEEK_MS),
  },
} satisfies Record<string, Stream>;

/** What the streams reserve, in words. */
export function roomFor(storage: `${StorageType}`): string {
  const streams = Object.values<Stream>(STREAMS).filter((stream) => (stream.storage ?? "file") === storage);
  return `${streams.reduce((bytes, { max_bytes = 0 }) => bytes + max_bytes, 0) / MB} MB`;
}

/** A durable pull consumer, which every instance of a service shares. */
export type Queue = {
  stream: Stream;
  name: string;
  subject: string;
  ackWaitMs: number;
  /** NATS deletes the consumer once nobody has pulled from it for this long. */
  expiresAfterMs?: number;
};

export function mailboxQueue(mailbox: string): Queue {
  return {
    stream: STREAMS.mailboxes,
    name: mailboxToken(mailbox),
    subject: subjectOf.mailbox(mailbox),
    ackWaitMs: 5000,
    // Such a mailbox belongs to one executor's disk, and disks come and go.
    ...(mailbox.includes("@") && { expiresAfterMs: 10 * MINUTE_MS }),
  };
}

export const INPUT_QUEUE: Queue = {
  stream: STREAMS.inputs,
  name: "gateway",
  subject: `${PREFIX.input}*`,
  ackWaitMs: 5000,
};

export const SIGNAL_QUEUE: Queue = {
  ...INPUT_QUEUE,
  stream: STREAMS.signals,
  subject: `${PREFIX.runSignal}*`,
};

function isNotFound(error: unknown): boolean {
  return error instanceof NatsError && error.api_error?.code === 404;
}

async function found<Info>(lookUp: Promise<Info>): Promise<Info | undefined> {
  try {
    return await lookUp;
  } catch (error) {
    if (isNotFound(error)) return undefined;
    throw error;
  }
}

export async function hasStream(manager: JetStreamManager, { name }: Stream): Promise<boolean> {
  return (await found(manager.streams.info(name))) !== undefined;
}

/** A stream that exists keeps its limits, so that an operator can tune them. */
export async function ensureStream(manager: JetStreamManager, stream: Stream, replicas?: number) {
  const info = await found(manager.streams.info(stream.name));
  if (!info) await manager.streams.add({ ...stream, num_replicas: replicas ?? 1 });
  else if (replicas && info.config.num_replicas !== replicas) {
    await manager.streams.update(stream.name, { num_replicas: replicas });
  }
}

export async function ensureQueue(manager: JetStreamManager, queue: Queue, replicas?: number) {
  if (await found(manager.consumers.info(queue.stream.name, queue.name))) return;
  await ensureStream(manager, queue.stream, replicas);
  await manager.consumers.add(queue.stream.name, {
    durable_name: queue.name,
    filter_subject: queue.subject,
    ack_policy: AckPolicy.Explicit,
    ack_wait: nanos(queue.ackWaitMs),
    ...(queue.expiresAfterMs && { inactive_threshold: nanos(queue.expiresAfterMs) }),
    // Each instance bounds itself by its slots.
    max_ack_pending: -1,
    max_waiting: 10_000,
  });
}
