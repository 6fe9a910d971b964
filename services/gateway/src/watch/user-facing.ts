import {
  artifactsOf,
  currentVersion,
  ROOT_TASK,
  type RunEvent,
  type RunResult,
  type RunView,
  type StoredEvent,
  type UserEvent,
  type UserResult,
  type UserView,
} from "#contracts";
import { type Caller, isToken } from "../callers/callers.ts";
import type { Message } from "./follow.ts";

/* All that a token sees of a run. Each field is named, so that a new one stays hidden until it is added here. */

function userResult(result: RunResult): UserResult {
  const { outcome, assurance, stopReason, finalOutput, output, deliverables } = result;
  return { outcome, assurance, stopReason, finalOutput, output, deliverables };
}

export function viewFor(caller: Caller, view: RunView): RunView | UserView {
  if (!isToken(caller)) return view;
  const { runId, status, agent, result } = view;
  const waiting = view.waiting?.map((wait) =>
    wait.for === "input" ? wait : { for: wait.for, description: "" },
  );
  return { runId, status, agent, waiting, result: result && userResult(result) };
}

function userEvent(stored: StoredEvent): UserEvent[] {
  const event = stored as RunEvent;
  if (event.version !== currentVersion(event.type)) return [];
  if (event.type === "run.finished") return [{ ...event, data: { result: userResult(event.data.result) } }];
  if (event.type !== "input.requested") return [];
  return [{ ...event, data: { callId: event.data.callId, question: event.data.question } }];
}

export function messagesFor(caller: Caller, messages: Message[]): Message[] {
  if (!isToken(caller)) return messages;
  return messages.flatMap((message): Message[] => {
    if ("seq" in message) return userEvent(message);
    return message.data.taskId === ROOT_TASK ? [message] : [];
  });
}

export function isUserFacing({ result }: RunView, sha256: string): boolean {
  const refs = result ? [...artifactsOf(result.finalOutput), ...result.deliverables] : [];
  return refs.some((ref) => ref.sha256 === sha256);
}
