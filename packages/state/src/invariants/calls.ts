import type { EventData, RunEvent } from "#contracts";
import { findCall } from "../tasks.ts";
import type { Rule } from "./rule.ts";

export const callsEndOnce: Rule = () => {
  const used = new Set<string>();
  let previous: RunEvent | undefined;

  /** The one result that needs no claim: a late one, which is recorded as such first. */
  const isLate = ({ callId, attempt }: EventData<"tool.finished">) =>
    previous?.type === "effect.resolved" &&
    previous.data.callId === callId &&
    previous.data.attempt === attempt;

  return function* (event, run) {
    const { type, data } = event;
    const call = "callId" in data && data.callId ? findCall(run, data.callId) : undefined;
    const held = call?.running?.attempt;
    if (type === "tool.requested") {
      if (used.has(data.callId)) yield `The id ${data.callId} is given to a second call.`;
      used.add(data.callId);
    } else if (type === "tool.started") {
      if (held) yield `Call ${data.callId} starts attempt ${data.attempt} while attempt ${held} holds it.`;
      if (data.attempt !== (call?.attempts ?? 0) + 1)
        yield `Call ${data.callId} starts attempt ${data.attempt} out of turn.`;
    } else if (type === "attempt.expired" || type === "effect.not_found" || type === "wait.started") {
      if (held !== data.attempt)
        yield `Attempt ${data.attempt} of call ${data.callId} ends, but it doesn't hold the call.`;
    } else if (type === "tool.finished") {
      if (!call) yield `Call ${data.callId} gets a result, but it is not open.`;
      else if (held !== data.attempt && !isLate(data))
        yield `Call ${data.callId} gets its result from ${describe(data.attempt)} while ${describe(held)} holds it.`;
    } else if (type === "task.finished" || type === "run.finished") {
      const open = run.calls.filter(({ taskId }) => type === "run.finished" || taskId === data.taskId);
      for (const { callId } of open) yield `Call ${callId} has no result at ${type}.`;
    }
    previous = event;
  };
};

const describe = (attempt: number | undefined) =>
  attempt === undefined ? "no attempt" : `attempt ${attempt}`;

export const effectsAreAccountedFor: Rule = () =>
  function* ({ type, data }, run) {
    if (type !== "tool.started" && type !== "tool.finished") return;
    const call = findCall(run, data.callId);
    if (!call) return;
    const { callId, intent, approval } = call;
    const mayHaveLanded =
      intent !== undefined && intent.effect !== "read" && !intent.confined && !call.notDone;

    if (type === "tool.finished") {
      // The holder of a first attempt knows whether it ever began. Nobody else may say "not carried out".
      const neverBegan = data.status === "timeout" && data.attempt !== undefined;
      if (mayHaveLanded && !neverBegan && !data.verification)
        yield `Call ${callId} may have taken effect, and ends as ${data.status} without a verification status.`;
      return;
    }
    if (data.effect !== "read" && !data.idempotencyKey)
      yield `Call ${callId} starts without an idempotency key.`;
    if (intent && intent.idempotencyKey !== data.idempotencyKey)
      yield `Call ${callId} changes its idempotency key.`;
    if (mayHaveLanded && intent.effect === "write" && !data.reconciling)
      yield `Call ${callId} is a write that runs again, though its last attempt may have taken effect.`;
    if (approval && approval.decided?.decision !== "approve")
      yield `Call ${callId} starts without its approval.`;
    const isRepeat =
      data.attempt === 1 && call.origin !== "runtime" && run.unknown.some(({ tool }) => tool === call.tool);
    if (isRepeat && !approval)
      yield `Call ${callId} starts without approval after an unknown effect of ${call.tool}.`;
  };
