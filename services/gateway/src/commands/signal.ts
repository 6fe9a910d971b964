import { SuretyError } from "#base";
import { event, type RunKey, type SignalRequest, type WakeRequest } from "#contracts";
import { type Decision, jsonArtifact, NOTHING, type Runtime, requireFormat } from "#runtime";
import {
  awaitedSignal,
  contradiction,
  effectInDoubt,
  finishCall,
  type History,
  isoTime,
  type RunState,
  stopOfCall,
  type UnknownEffect,
} from "#state";

/** The state lists every signal that is kept, so their number is bounded. */
const MAX_KEPT_SIGNALS = 1_000;

type Signal = SignalRequest & { by: string };

/** It returns once the signal is committed, with the run as it then is. */
export async function sendSignal({ store, runs }: Runtime, key: RunKey, signal: Signal): Promise<RunState> {
  await requireFormat(store, 2, "A signal");
  const { run } = await runs.change(key, async (run) =>
    hasSeen(await runs.history(run, 1), signal.id) ? NOTHING : receive(run, signal),
  );
  return run;
}

function hasSeen(history: History, id: string): boolean {
  return history.some(
    ({ type, data }) =>
      (type === "signal.received" && data.id === id) || (type === "effect.resolved" && data.signalId === id),
  );
}

function receive(run: RunState, signal: Signal): Decision {
  const { id, name, payload, by } = signal;
  const isAwaited = run.calls.some((call) => awaitedSignal(call) === name);
  const effect = effectInDoubt(run, (each) => each.signal === name);
  if (effect && !isAwaited) return settleLate(run, effect, signal);
  if (run.result || (run.stopping && !isAwaited))
    throw new SuretyError("run_ended", `Run ${run.runId} has ended, so it takes no more signals.`);
  if (!isAwaited && (run.signals?.length ?? 0) >= MAX_KEPT_SIGNALS) {
    throw new SuretyError(
      "too_many_signals",
      `Run ${run.runId} already keeps ${MAX_KEPT_SIGNALS} signals that it has not asked for. Check their names.`,
    );
  }
  return { events: [event("signal.received", { id, name, payload, by })] };
}

/** The payload has passed none of the tool's code or the agent's hooks, so it is evidence, and no model reads it. */
function settleLate(
  run: RunState,
  { callId, taskId, tool }: UnknownEffect,
  { id, name, payload = null }: Signal,
): Decision {
  const artifact = jsonArtifact(payload);
  const summary = `The signal ${JSON.stringify(name)} came late`;
  const resolved = event("effect.resolved", {
    callId,
    taskId,
    tool,
    outcome: "done",
    by: "late signal",
    signalId: id,
    contradicts: contradiction(run, callId, true),
    observation: `${summary}, so the work was carried out. That doesn't say how it went.`,
    evidence: [{ kind: "result", uri: `call:${callId}`, summary, artifact: artifact.ref }],
  });
  return { events: [resolved], artifacts: [artifact] };
}

/** Ends the run's wait for its `startAt`, or its sleeps. A wait for a signal is ended by sending the signal. */
export function wake(run: RunState, { by, callIds }: WakeRequest & { by: string }, now: number): Decision {
  if (run.startsAt && !run.stopping) return { events: [event("timer.fired", { timer: "start", by })] };
  const observation = `A person has ended this sleep early. It is now ${isoTime(now)}.`;
  const events = run.calls
    .filter((call) => call.wait && call.wait.signal === undefined && !stopOfCall(run, call))
    .filter(({ callId }) => callIds?.includes(callId) ?? true)
    .map((call) => finishCall(call, { status: "ok", observation, facts: { wokenBy: by } }));
  if (events.length > 0 || callIds) return { events };

  const signal = run.calls.map(awaitedSignal).find(Boolean);
  const child = run.calls.find(({ child }) => child?.suspended)?.child?.runId;
  const remedy = signal
    ? ` Send it the signal ${JSON.stringify(signal)}.`
    : child
      ? ` Wake its child ${child}.`
      : "";
  throw new SuretyError("not_open", `Run ${run.runId} is not waiting for a time.${remedy}`);
}
