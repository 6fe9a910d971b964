import type { Envelope, EventData, EventType, RunEvent } from "#contracts";
import type { RunState } from "../run.ts";
import { callReducers } from "./call.ts";
import { modelReducers } from "./model.ts";
import type { Reducers } from "./reducers.ts";
import { begin, runReducers } from "./run.ts";
import { taskReducers } from "./task.ts";
import { waitReducers } from "./wait.ts";

const reducers: Reducers = {
  ...runReducers,
  ...taskReducers,
  ...modelReducers,
  ...callReducers,
  ...waitReducers,
};

function apply<Type extends EventType>(
  run: RunState,
  event: Envelope & { type: Type; data: EventData<Type> },
) {
  return reducers[event.type](run, event.data, event);
}

export function reduce(run: RunState | undefined, event: RunEvent): RunState {
  if (event.seq !== (run?.seq ?? 0) + 1) {
    throw new Error(`Event ${event.seq} of run ${event.runId} does not follow ${run?.seq ?? "the start"}.`);
  }
  if (!run) {
    if (event.type !== "run.accepted") throw new Error(`Run ${event.runId} begins with ${event.type}.`);
    return begin(event);
  }
  const next = apply(run, event);
  // Any progress makes a deferral stale. Work that still can't be done is deferred again.
  const deferred = event.type === "work.deferred" || next.deferred.length === 0 ? next.deferred : [];
  return { ...next, seq: event.seq, lastEventId: event.id, lastEventAt: event.at, deferred };
}

/** The state after these events, which continue `from` or else begin the run. */
export function fold(events: readonly RunEvent[], from?: RunState): RunState {
  const run = events.reduce(reduce, from);
  if (!run) throw new Error("A run has at least one event.");
  return run;
}
