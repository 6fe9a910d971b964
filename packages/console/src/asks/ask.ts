import { type EventData, type RunEvent, textOf } from "#contracts";
import { approvalsOf, findCall, type RunState } from "#state";
import type { History } from "../history.ts";

/** The event with which a run asks a person: for an approval, an answer, or a word on an effect. */
export type Ask = RunEvent<"approval.requested" | "input.requested" | "tool.finished" | "effect.resolved">;

export function isAsk(event: RunEvent): event is Ask {
  if (event.type === "tool.finished") return event.data.status === "unknown";
  if (event.type === "effect.resolved") return event.data.contradicts === true;
  return event.type === "approval.requested" || event.type === "input.requested";
}

/** How an ask ended. `choice` is the decision, the outcome or the answer, where one was given. */
export type Standing = { state: string; choice?: string; text: string };

const DECISIONS = { approve: "Approved", deny: "Denied", expired: "Expired" };

/** Absent while the ask is open. */
export function standingOf(ask: Ask, history: History): Standing | undefined {
  const later = history.thread(ask).filter(({ seq }) => seq > ask.seq);
  for (const event of later) {
    const standing = endBy(event);
    if (standing) return standing;
  }
  if (isAwaited(ask, history.latest)) return undefined;
  return { state: "closed", text: "Closed without an answer: the call was withdrawn, or its run stopped." };
}

function endBy({ type, data }: RunEvent): Standing | undefined {
  if (type === "approval.decided") {
    const { decision, by, decidedBy, reason } = data;
    const who = decidedBy ? `${decidedBy}, through ${by}` : by;
    const what = decision === "expired" ? "Nobody decided in time" : `${DECISIONS[decision]} by ${who}`;
    return {
      state: DECISIONS[decision].toLowerCase(),
      choice: decision,
      text: reason ? `${what}: ${reason}` : `${what}.`,
    };
  }
  if (type === "message.received") {
    const answer = textOf(data.message);
    return { state: "answered", choice: answer, text: `Answered by ${data.by}: ${answer}` };
  }
  if (type === "effect.resolved") {
    const choice = data.outcome === "done" ? "done" : "not_done";
    return { state: choice, choice, text: findingOf(data) };
  }
  return undefined;
}

export function findingOf({ outcome, by, observation }: EventData<"effect.resolved">): string {
  return `${outcome === "done" ? "It happened" : "It did not happen"}, says ${by}. ${observation}`;
}

function isAwaited({ type, data: { callId } }: Ask, run: RunState): boolean {
  if (type === "approval.requested") return approvalsOf(run).some((approval) => approval.callId === callId);
  if (type === "input.requested") return !run.stopping && findCall(run, callId)?.question !== undefined;
  return run.unknown.some((effect) => effect.callId === callId);
}

export function openAsks(history: History): Ask[] {
  return history.events.filter(isAsk).filter((ask) => !standingOf(ask, history));
}
