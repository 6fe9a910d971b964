import { clip, SuretyError } from "#base";
import { type ApprovalDecision, type EventData, event } from "#contracts";
import { type Decision, excerpt, NOTHING, textArtifact } from "#runtime";
import {
  awaitsApproval,
  type Call,
  canWithdraw,
  describeBlocks,
  findCall,
  finishCall,
  isHard,
  isLoop,
  type RunState,
  rootOf,
  stopOfCall,
  WITHDRAWN,
} from "#state";

/* What people do to a run that exists. Each is a pure decision, for `runs.change`. `by` says who it was. */

/** Cancelling a run that has ended, or is ending, changes nothing. */
export function cancel(run: RunState, { by, reason }: { by: string; reason?: string }): Decision {
  if (run.result || isHard(run.stopping?.reason)) return NOTHING;
  const detail = reason ? `The run was cancelled: ${reason}` : "The run was cancelled.";
  return { events: [event("run.stopping", { reason: "cancelled", detail, by })] };
}

export type Sent = Omit<EventData<"message.received">, "callId">;

/** Answers the oldest open question, or the one named. Without a question it steers the next step. */
export function sendMessage(run: RunState, { callId, ...sent }: Sent & { callId?: string }): Decision {
  if (run.result || run.stopping) {
    throw new SuretyError(
      "run_ended",
      `Run ${run.runId} has ended. Start a new run in the same conversation.`,
    );
  }
  const asked = run.calls.find(
    (call) => call.question !== undefined && call.callId === (callId ?? call.callId),
  );
  if (asked) return answer(asked, sent);
  if (callId)
    throw new SuretyError("not_open", `Run ${run.runId} has no open question ${JSON.stringify(callId)}.`);
  if (!isLoop(run, rootOf(run))) {
    throw new SuretyError("not_open", `No model of run ${run.runId} is there to read a message.`);
  }
  return steer(run, sent);
}

export function canSteer(run: RunState): boolean {
  return !run.result && !run.stopping && isLoop(run, rootOf(run));
}

/** The model could not read the message until its calls had results, so those that wait for an approval end here. */
export function steer(run: RunState, sent: Sent): Decision {
  const waiting = run.calls.filter((call) => awaitsApproval(call) && canWithdraw(call));
  return { events: [event("message.received", sent), ...waiting.map((call) => finishCall(call, WITHDRAWN))] };
}

const MAX_ANSWER_CHARS = 24_000;

/** The answer is the question's result. A long one is kept as an artifact that the model can page through. */
function answer(asked: Call, sent: Sent): Decision {
  const text = describeBlocks(sent.message);
  const whole = text.length > MAX_ANSWER_CHARS ? textArtifact(text) : undefined;
  const observation = whole ? excerpt(text, MAX_ANSWER_CHARS, whole.ref.sha256) : text;
  return {
    events: [
      event("message.received", { ...sent, callId: asked.callId }),
      finishCall(asked, { status: "ok", observation, output: whole?.ref }),
    ],
    artifacts: whole && [whole],
  };
}

/** The first decision stands, because it is appended at an expected place. The executor enforces it. */
export function decideApproval(
  run: RunState,
  { callId, decision, by, decidedBy, reason }: ApprovalDecision & { callId: string; by: string },
  now: number,
): Decision {
  const call = findCall(run, callId);
  const approval = call?.approval;
  if (approval?.decided?.decision === decision) return NOTHING;
  if (
    !call ||
    !approval ||
    approval.decided ||
    stopOfCall(run, call) ||
    now >= (approval.expiresAt ?? Infinity)
  ) {
    throw new SuretyError(
      "not_open",
      "This approval is not open: it was decided, has expired, or its run has ended.",
    );
  }
  return { events: [event("approval.decided", { callId, decision, by, decidedBy, reason })] };
}

/** A person has looked at the outside world. This is recorded even after the run's end, whose result stays. */
export function resolveEffect(
  run: RunState,
  { callId, outcome, by, note }: { callId: string; outcome: "done" | "not_done"; by: string; note?: string },
): Decision {
  const effect = run.unknown.find((unknown) => unknown.callId === callId);
  if (!effect)
    throw new SuretyError("not_open", `Run ${run.runId} has no unknown effect ${JSON.stringify(callId)}.`);
  const finding = `A person found that it ${outcome === "done" ? "took effect" : "did not take effect"}.`;
  const observation = note ? `${finding} ${clip(note, 2_000)}` : finding;
  const { taskId, tool } = effect;
  return { events: [event("effect.resolved", { callId, taskId, tool, outcome, by, observation })] };
}
