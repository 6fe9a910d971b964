import { ROOT_TASK, type StopReason } from "#contracts";
import { eventsOf, type History } from "#state";
import { inFailure, type Layer, type Mishap, MODEL_ERRORS, mishapsOf } from "./mishaps.ts";
import { unresolvedNow } from "./unresolved.ts";

/** The likeliest cause, by fixed rules, and the event to look at first. It may be in a child. */
export type Fault = { layer: Layer; summary: string; runId: string; seq: number };

export type Diagnosis = {
  /** Absent while the run goes on, and for one that completed. */
  stop?: { reason: StopReason; detail: string; seq: number };
  /** Absent too where nothing was at fault, as in a run that a person cancelled. */
  fault?: Fault;
  /** What went wrong on the way, the most frequent first. A completed run can have some. */
  mishaps: Mishap[];
};

type Case = { history: History; mishaps: Mishap[]; children: readonly History[]; taskId: string };
type Stop = NonNullable<Diagnosis["stop"]>;
type Cause = Omit<Fault, "runId"> & { runId?: string };

/** `history` may end at any event. With the `children`'s histories, a fault is followed into the child that had it. */
export function diagnose(history: History, children: readonly History[] = []): Diagnosis {
  const mishaps = mishapsOf(history);
  const stop = stopIn(history, children);
  const cause = stop && causeOf({ history, mishaps, children, taskId: ROOT_TASK }, stop);
  return { stop, fault: cause && { runId: history[0]?.runId ?? "", ...cause }, mishaps };
}

function stopIn(history: History, children: readonly History[]): Stop | undefined {
  const stopping = eventsOf(history, "run.stopping").at(-1);
  const [end] = eventsOf(history, "run.finished");
  const reason = end?.data.result.stopReason;
  if (stopping && stopping.data.reason === (reason ?? stopping.data.reason))
    return { reason: stopping.data.reason, detail: stopping.data.detail, seq: stopping.seq };
  if (!end || !reason || reason === "validated") return undefined;
  const [first] = unresolvedNow(end.data.result, [history, ...children]);
  return { reason, detail: first?.description ?? "", seq: end.seq };
}

function causeOf(known: Case, stop: Stop): Cause | undefined {
  const itself = (layer: Layer): Cause => ({ layer, summary: stop.detail, seq: stop.seq });
  switch (stop.reason) {
    case "validated":
    case "cancelled":
    case "recorded_only":
      return undefined;
    case "model_refused":
      return itself("model");
    case "setup_failed":
      return itself("environment");
    case "context_overflow":
    case "check_passed_first":
    case "no_recorded_answer":
    case "no_stub":
    case "internal_error":
      return itself("state");
    case "model_error":
      return ofLastRequest(known) ?? itself("protocol");
    case "unknown_effect":
      return ofUnknownEffect(known) ?? ofChild(known) ?? itself("tool");
    case "task_failed":
      return ofFailedTask(known) ?? ofChild(known) ?? ofMishap(known.mishaps[0]) ?? itself("tool");
    case "validation_failed":
    case "max_repairs":
      return ofBrokenCheck(known) ?? ofWaste(known) ?? ofMishap(known.mishaps[0]) ?? itself("model");
    case "deadline":
      return ofWaste(known) ?? ofTime(known, stop);
    case "no_progress":
    case "max_model_calls":
    case "max_tool_calls":
    case "max_tokens":
    case "max_cost":
      return ofBrokenCheck(known) ?? ofWaste(known) ?? { ...itself("model"), summary: TOO_MUCH };
  }
}

const TOO_MUCH = "Nothing failed often. The model's way of doing the work took more than the budget allows.";

function ofMishap(mishap: Mishap | undefined): Cause | undefined {
  if (!mishap) return undefined;
  const { layer, summary, count, seq } = mishap;
  return { layer, seq, summary: count > 1 ? `${summary} (${count} times)` : summary };
}

/** A layer is to blame for a spent budget once its mishaps come to a third of the model's requests. */
function ofWaste(known: Case): Cause | undefined {
  const { history, mishaps } = known;
  const share = (layer: Layer) =>
    mishaps.reduce((sum, each) => sum + (each.layer === layer ? each.count : 0), 0);
  const [worst] = mishaps.toSorted((a, b) => share(b.layer) - share(a.layer));
  const isWaste = worst && share(worst.layer) * 3 >= eventsOf(history, "model.requested").length;
  if (!isWaste) return ofChild(known);
  return (worst.layer === "tool" ? ofChild(known) : undefined) ?? ofMishap(worst);
}

/** Only a check's last result counts: until then, the work may have been to bring what the check needs. */
function ofBrokenCheck({ history, taskId }: Case): Cause | undefined {
  const isOfTask = ({ data }: { data: { taskId: string } }) => data.taskId === taskId;
  const round = eventsOf(history, "validation.started").findLast(isOfTask);
  const since = history.slice(round?.seq ?? history.length);
  const checks = eventsOf(since, "tool.requested").filter((call) => isOfTask(call) && call.data.clauseId);
  for (const { data, seq } of eventsOf(since, "tool.finished")) {
    const check = checks.find((call) => call.data.callId === data.callId);
    const failure = check && inFailure(check.data, data);
    if (failure) return { layer: failure.layer, summary: failure.summary, seq };
  }
  return undefined;
}

function ofLastRequest({ history, taskId }: Case): Cause | undefined {
  const last = history.findLast(
    ({ type, data }) => (type === "model.failed" || type === "model.responded") && data.taskId === taskId,
  );
  if (last?.type !== "model.failed") return undefined;
  const { code, message } = last.data.error;
  return {
    layer: MODEL_ERRORS[code],
    summary: `The model request failed (${code}): ${message}`,
    seq: last.seq,
  };
}

function ofUnknownEffect({ history }: Case): Cause | undefined {
  const callId = eventsOf(history, "tool.finished").find(({ data }) => data.status === "unknown")?.data
    .callId;
  const lost = eventsOf(history, "attempt.expired").find(({ data }) => data.callId === callId);
  if (!lost) return undefined;
  const tool = eventsOf(history, "tool.requested").find(({ data }) => data.callId === callId)?.data.tool;
  const { reason, detail } = lost.data;
  if (reason === "worker_silent" || reason === "aborted")
    return { layer: "environment", summary: `The executor was cut off while it ran ${tool}.`, seq: lost.seq };
  const summary = `${tool} ${reason === "timeout" ? "timed out" : "could not tell whether it took effect"}.`;
  return { layer: "tool", summary: detail ? `${summary} ${detail}` : summary, seq: lost.seq };
}

/** The first task that failed. Those after it may only have followed. */
function ofFailedTask(known: Case): Cause | undefined {
  const end = eventsOf(known.history, "task.finished").find(({ data }) => data.status === "failed");
  if (!end || end.data.taskId === known.taskId) return undefined;
  const { taskId, detail = "" } = end.data;
  const history = known.history.slice(0, end.seq);
  const stopping = eventsOf(history, "task.stopping").findLast(({ data }) => data.taskId === taskId);
  const mishaps = known.mishaps.filter((mishap) => mishap.taskId === taskId);
  const stop = { reason: stopping?.data.reason ?? "validation_failed", detail, seq: (stopping ?? end).seq };
  const cause = causeOf({ ...known, history, mishaps, taskId }, stop);
  return cause && { ...cause, summary: `In task ${taskId}: ${cause.summary}` };
}

function ofChild({ history, children, taskId }: Case): Cause | undefined {
  const calls = eventsOf(history, "tool.requested").filter(({ data }) =>
    [ROOT_TASK, data.taskId].includes(taskId),
  );
  for (const { data } of eventsOf(history, "child.finished")) {
    const child = children.find(([first]) => first?.runId === data.runId);
    const fault =
      child && calls.some((call) => call.data.callId === data.callId) && diagnose(child, children).fault;
    if (fault) return fault;
  }
  return undefined;
}

/** Whatever the run was mostly waiting for. */
function ofTime({ history }: Case, stop: Stop): Cause {
  const ms = { model: 0, tool: 0, environment: 0 };
  const open = { model: 0, tool: 0 };
  for (const [index, { type, data, at }] of history.slice(0, stop.seq - 1).entries()) {
    if (type === "model.requested") open.model++;
    if (type === "model.responded" || type === "model.failed") open.model--;
    if (type === "tool.started" || type === "child.started") open.tool++;
    if (["attempt.expired", "effect.not_found", "child.finished"].includes(type)) open.tool--;
    if (type === "tool.finished" && data.attempt !== undefined) open.tool--;
    ms[open.tool > 0 ? "tool" : open.model > 0 ? "model" : "environment"] +=
      (history[index + 1]?.at ?? at) - at;
  }
  const layer = (["tool", "model"] as const).reduce<keyof typeof ms>(
    (worst, each) => (ms[each] > ms[worst] ? each : worst),
    "environment",
  );
  const what = {
    model: "the model",
    tool: "tools and children",
    environment: "a person, a lock or a worker",
  }[layer];
  return {
    layer,
    summary: `The run spent ${(ms[layer] / 1000).toFixed(1)} s waiting for ${what}.`,
    seq: stop.seq,
  };
}
