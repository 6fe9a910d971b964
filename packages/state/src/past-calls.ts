import { canonicalJson, isRecord } from "#base";
import { argumentsFit, type Check, type EventData, fits, valueAt } from "#contracts";
import { eventsOf, type History } from "./events.ts";
import { succeeded } from "./stopping.ts";
import { isOwnWork } from "./tasks.ts";

/** A call of the work that has ended, as the log tells it. */
export type PastCall = Pick<EventData<"tool.started">, "callId" | "parsed"> & {
  runId: string;
  /** That of its result. */
  seq: number;
  /** The task that answers for it, in the run that was asked about. */
  taskId: string;
  tool: string;
  arguments: unknown;
  approvedBy?: string;
  /** `refuted`: it was a write, and the tool's `verify` did not find its effect. */
  outcome: "succeeded" | "failed" | "refuted" | "unknown";
};

export type CallsCheck = Extract<Check, { kind: "calls" }>;

/** The other runs that `pastCalls` reads: children, and those whose results a fork took. */
export function runsNamedIn(history: History): string[] {
  return [
    ...eventsOf(history, "child.finished").map(({ data }) => data.runId),
    ...eventsOf(history, "tool.finished").flatMap(({ data }) => data.recorded?.runId ?? []),
  ];
}

/** The calls of a run and of all runs below it, in the order in which that run learned of them. */
export function pastCalls(
  history: History,
  others: ReadonlyMap<string, History>,
  above: string[] = [],
): PastCall[] {
  const calls: PastCall[] = [];
  const own = new Map<string, PastCall & { isWrite?: boolean }>();
  const ofOthers = new Map<string, PastCall[]>();
  const callsOf = (runId: string) => {
    // Only a forged export has a run among its own ancestors.
    if (above.includes(runId)) return [];
    const known = ofOthers.get(runId) ?? pastCalls(others.get(runId) ?? [], others, [...above, runId]);
    ofOthers.set(runId, known);
    return known;
  };

  for (const { type, data, runId, seq } of history) {
    if (type === "tool.requested" && isOwnWork(data)) {
      const { callId, taskId, tool } = data;
      own.set(callId, { runId, seq, callId, taskId, tool, arguments: data.arguments, outcome: "failed" });
    }
    const call = "callId" in data && data.callId !== undefined ? own.get(data.callId) : undefined;
    if (!call) continue;
    if (type === "approval.decided" && data.decision === "approve") call.approvedBy = data.by;
    if (type === "tool.started" && !data.reconciling) {
      call.arguments = data.arguments ?? call.arguments;
      call.parsed = data.parsed;
      call.isWrite = data.effect !== "read";
    }
    if (type === "child.finished") {
      for (const below of callsOf(data.runId)) calls.push({ ...below, taskId: call.taskId, seq });
    }
    if (type === "effect.resolved") call.outcome = data.outcome === "done" ? "succeeded" : "failed";
    if (type === "tool.finished") {
      const { recorded, status, verification } = data;
      if (recorded) {
        // No tool ran and nobody was asked, so the call stands as the original made it.
        const original = callsOf(recorded.runId).find(
          (it) => it.runId === recorded.runId && it.seq === recorded.seq,
        );
        Object.assign(call, original, { runId, callId: call.callId, taskId: call.taskId });
      }
      if (data.stubbed && !recorded) {
        call.arguments = data.facts?.arguments ?? call.arguments;
        call.parsed = isRecord(data.facts?.parsed) ? data.facts.parsed : undefined;
      }
      const failure = verification === "refuted" && call.isWrite ? "refuted" : "failed";
      call.outcome = succeeded(data) ? "succeeded" : status === "unknown" ? "unknown" : failure;
      call.seq = seq;
      calls.push(call);
    }
  }
  return calls;
}

/** The calls that a check is about, however they ended. */
export function callsMatching(check: CallsCheck, calls: readonly PastCall[]): PastCall[] {
  return calls.filter(
    (call) =>
      fits(check.tool, call.tool) &&
      (check.approved === undefined || check.approved === (call.approvedBy !== undefined)) &&
      argumentsFit(check.arguments, (path) => valueAt(call.parsed, path) ?? valueAt(call.arguments, path)),
  );
}

export function countHolds({ count }: CallsCheck, successes: number): boolean {
  return count === undefined ? successes > 0 : successes === count;
}

/** Writes whose effect was not found, and which no later call with the same arguments has made good. */
export function refutedWrites(calls: readonly PastCall[]): PastCall[] {
  const open = new Map<string, PastCall>();
  for (const call of calls) {
    const signature = canonicalJson([call.tool, call.arguments]);
    if (call.outcome === "refuted") open.set(signature, call);
    if (call.outcome === "succeeded") open.delete(signature);
  }
  return [...open.values()];
}
