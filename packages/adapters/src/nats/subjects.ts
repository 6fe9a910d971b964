import type { StoredEvent } from "#contracts";

/** Ids are safe as they are. Anything else is escaped, so that no text becomes a wildcard or a command. */
export function token(name: string): string {
  return name.replace(/[^\w@-]/g, (char) => `%${char.charCodeAt(0).toString(16)}`) || "%";
}

/**
 * Between the nodes of a cluster, NATS joins a message's subject to its reply with an `@`. With another in the
 * subject it parts them wrongly, no acknowledgement counts, and the message is delivered again and again.
 */
export const mailboxToken = (mailbox: string) => token(mailbox).replace("@", "~");

const NEEDS_NO_ESCAPE = /^[\w@-]+(\.[\w@-]+)*$/;
const tokens = (dotted: string) =>
  NEEDS_NO_ESCAPE.test(dotted) ? dotted : dotted.split(".").map(token).join(".");

/** What other programs may use lies under `surety.v1`, so one permission keeps them from the rest. */
export const PREFIX = {
  input: "surety.v1.input.",
  runSignal: "surety.v1.signal.",
  rejected: "surety.v1.rejected.",
  events: "surety.v1.events.",
  mailbox: "surety.internal.mailbox.",
  worker: "surety.internal.worker.",
  signal: "surety.internal.signal.",
};

export const subjectOf = {
  rejected: (workspaceId: string) => PREFIX.rejected + token(workspaceId),
  event: ({ workspaceId, runId, type }: Omit<StoredEvent, "data">) =>
    `${PREFIX.events}${token(workspaceId)}.${token(runId)}.${tokens(type)}`,
  mailbox: (mailbox: string) => PREFIX.mailbox + mailboxToken(mailbox),
  worker: (id: string) => PREFIX.worker + token(id),
  signal: (topic: string) => PREFIX.signal + tokens(topic),
};
