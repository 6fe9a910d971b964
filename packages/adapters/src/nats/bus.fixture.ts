import type { StoredEvent } from "#contracts";
import type { Bus, Message } from "#runtime";

export function storedEvent(seq: number, data: unknown = {}, runId = "r1"): StoredEvent {
  const envelope = {
    id: `${runId}-${seq}`,
    workspaceId: "acme",
    runId,
    seq,
    version: 1,
    at: 0,
    causedBy: null,
  };
  return { ...envelope, type: "tool.finished", data };
}

export function message(seq: number, events: StoredEvent[] = []): Message {
  return { workspaceId: "acme", runId: "r1", work: `call:${seq}`, seq, events };
}

/** A consumer that keeps what it is given. With `hold`, each handler runs until `finish` is called for it. */
export function reader(bus: Bus, mailbox: string, { slots = 8, hold = false } = {}) {
  const messages: Message[] = [];
  const held: (() => void)[] = [];
  const subscription = bus.consume(mailbox, slots, async (taken) => {
    messages.push(taken);
    if (hold) await new Promise<void>((resolve) => held.push(resolve));
  });
  return {
    messages,
    seqs: () => messages.map(({ seq }) => seq),
    stop: () => subscription.stop(),
    finishOne: () => held.shift()?.(),
    finishAll() {
      hold = false;
      for (const finish of held.splice(0)) finish();
    },
  };
}
