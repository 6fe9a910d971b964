import { z } from "zod";
import type { StoredEvent } from "#contracts";
import type { Message } from "#runtime";

/** Above this size, reading the events from the store costs less than carrying them. */
const MAX_MESSAGE_BYTES = 64 * 1024;

export function encodeMessage(message: Message): Buffer {
  const whole = Buffer.from(JSON.stringify(message));
  return whole.length <= MAX_MESSAGE_BYTES ? whole : Buffer.from(JSON.stringify({ ...message, events: [] }));
}

/** Only Surety can write to a mailbox, so this guards against accidents: an event's data is not parsed again. */
const Envelope = z.object({
  workspaceId: z.string(),
  runId: z.string(),
  work: z.string(),
  seq: z.int(),
  events: z.array(z.custom<StoredEvent>((event) => typeof event === "object" && event !== null)),
});

const utf8 = new TextDecoder();

/** Throws for anything but a message. */
export function decodeMessage(bytes: Uint8Array): Message {
  return Envelope.parse(JSON.parse(utf8.decode(bytes)));
}
