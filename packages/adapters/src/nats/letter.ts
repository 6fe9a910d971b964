import { z } from "zod";
import type { StoredEvent } from "#contracts";
import type { Letter } from "#runtime";

/** Past this, reading the events from the store costs less than carrying them. */
const MAX_LETTER_BYTES = 64 * 1024;

export function encodeLetter(letter: Letter): Buffer {
  const whole = Buffer.from(JSON.stringify(letter));
  return whole.length <= MAX_LETTER_BYTES
    ? whole
    : Buffer.from(JSON.stringify({ ...letter, events: [], snapshot: undefined }));
}

/** Only Surety can write to a mailbox, so this guards against accidents: an event's data is not parsed again. */
const Envelope = z.object({
  workspaceId: z.string(),
  runId: z.string(),
  work: z.string(),
  seq: z.int(),
  events: z.array(z.custom<StoredEvent>((event) => typeof event === "object" && event !== null)),
  snapshot: z.object({ reducerVersion: z.int(), seq: z.int(), state: z.unknown() }).optional(),
});

const utf8 = new TextDecoder();

/** Throws for anything but a letter. */
export function decodeLetter(bytes: Uint8Array): Letter {
  return Envelope.parse(JSON.parse(utf8.decode(bytes)));
}
