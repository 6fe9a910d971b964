import type { RunEvent, WebhookEvent } from "#contracts";
import { isRecorded } from "./fork/history.ts";
import type { RunState } from "./run.ts";

/** An event that webhooks can subscribe to. */
export type Notice = { seq: number; event: WebhookEvent };

/** The notices among one append's events. `run` is the state after them. */
export function noticesOf(run: RunState, events: readonly RunEvent[]): Notice[] {
  if (run.input.notify === false || isRecorded(run)) return [];
  // A fork's first append begins with copies, whose originals have had their notices.
  const copies = events.findLastIndex(({ type }) => type === "run.forked") + 1;
  return events.slice(copies).flatMap((stored) => {
    const event = webhookEventOf(run, stored);
    return event ? [{ seq: stored.seq, event }] : [];
  });
}

function webhookEventOf(run: RunState, { type, data }: RunEvent): WebhookEvent | undefined {
  if (type === "approval.requested" || type === "input.requested") return type;
  if (type === "tool.finished" && data.status === "unknown") return "effect.unknown";
  // A child's end is its parent's business. What needs a person is told from any depth.
  if (type === "run.finished" && !run.input.parent) return type;
  return undefined;
}
