import { brief, canonicalJson } from "#base";
import type { EventData, ModelError, RunEvent, ValidationResult } from "#contracts";
import { isOwnWork } from "#state";

/**
 * - `model`: it understood, and chose badly.
 * - `protocol`: a request or a reply was not in a form that the other side could use.
 * - `tool`: a tool failed.
 * - `environment`: a provider, a worker, the folder's setup, a policy or a person stood in the way.
 * - `state`: what the run had to go on was wrong or too large: its contract, its history, its record.
 */
export type Layer = "model" | "protocol" | "tool" | "environment" | "state";

/** One thing that went wrong, however often. `seq` is the first time. */
export type Mishap = { layer: Layer; taskId: string; summary: string; count: number; seq: number };

type Seen = Pick<Mishap, "layer" | "summary"> & { key: string };

const DETAIL_CHARS = 160;

/** A POSIX shell's exit code. */
const COMMAND_NOT_FOUND = 127;

export const MODEL_ERRORS: Record<ModelError["code"], Layer> = {
  rate_limit: "environment",
  unavailable: "environment",
  stalled: "environment",
  interrupted: "environment",
  auth: "environment",
  quota: "environment",
  incomplete: "protocol",
  bad_generation: "protocol",
  invalid_request: "protocol",
  context_length: "state",
  content_filter: "model",
};

/** The most frequent first. */
export function mishapsOf(history: readonly RunEvent[]): Mishap[] {
  const calls = new Map<string, EventData<"tool.requested">>();
  const results = new Set<string>();
  const mishaps = new Map<string, Mishap>();

  function inResult(result: EventData<"tool.finished">): Seen | undefined {
    const call = calls.get(result.callId);
    if (!call) return undefined;
    if (result.status !== "ok" || call.origin !== "model") return inFailure(call, result);
    const asked = `${call.tool} ${canonicalJson(call.arguments)}`;
    const whole = `${call.taskId} ${asked} ${result.observation}`;
    if (!results.has(whole)) return void results.add(whole);
    const summary = `The model repeated a call and got the same result: ${brief(asked, DETAIL_CHARS)}`;
    return { layer: "model", key: asked, summary };
  }

  for (const event of history) {
    const { type, data, seq } = event;
    if (type === "tool.requested") calls.set(data.callId, data);
    const call = "callId" in data ? calls.get(data.callId ?? "") : undefined;
    const taskId = "taskId" in data ? data.taskId : call?.taskId;
    const seen = type === "tool.finished" ? inResult(data) : inOther(event, call?.tool);
    if (!seen || taskId === undefined) continue;
    const key = `${taskId} ${type} ${seen.key}`;
    const known = mishaps.get(key) ?? { layer: seen.layer, taskId, summary: seen.summary, count: 0, seq };
    mishaps.set(key, { ...known, count: known.count + 1 });
  }
  return [...mishaps.values()].sort((a, b) => b.count - a.count);
}

export function inFailure(
  call: EventData<"tool.requested">,
  result: EventData<"tool.finished">,
): Seen | undefined {
  const { status, observation, facts } = result;
  const seen = (layer: Layer, what: string): Seen => ({
    layer,
    key: `${call.tool} ${status}`,
    summary: `${what}: ${brief(observation, DETAIL_CHARS)}`,
  });
  if (call.clauseId && facts?.exitCode === COMMAND_NOT_FOUND)
    return seen("environment", `The check ${call.clauseId} needs a command that doesn't exist`);
  if (status === "ok" || status === "cancelled") return undefined;
  if (!isOwnWork(call)) {
    const isFinding = status === "timeout" || facts?.decision === "deny";
    return isFinding
      ? undefined
      : seen("environment", `The check ${call.clauseId ?? call.tool} could not be carried out`);
  }
  if (status === "invalid") return seen("protocol", `A call of ${call.tool} was not valid`);
  if (status === "denied") return seen("environment", `A call of ${call.tool} was denied`);
  // A file tool refuses what the model got wrong: a path, or the text to replace.
  const isMisuse = status === "error" && call.folder !== undefined && call.origin === "model";
  return seen(isMisuse ? "model" : "tool", `A call of ${call.tool} ended as ${status}`);
}

function inOther({ type, data }: RunEvent, tool = "a tool"): Seen | undefined {
  if (type === "model.failed") {
    const { code, message } = data.error;
    const summary = `A model request failed (${code}): ${brief(message, DETAIL_CHARS)}`;
    return { layer: MODEL_ERRORS[code], key: code, summary };
  }
  if (type === "model.corrected" && (data.fault === "empty" || data.fault === "truncated"))
    return { layer: "protocol", key: data.fault, summary: `The model's reply was ${data.fault}` };
  if (type === "attempt.expired" && data.reason === "worker_silent")
    return { layer: "environment", key: tool, summary: `An executor fell silent while it ran ${tool}` };
  if (type === "context.compacted")
    return { layer: "state", key: "", summary: "The history outgrew the model's window, and was shortened" };
  if (type !== "validation.failed") return undefined;
  // A stopped run has no answer for its last round, which follows from the stop and is no cause of it.
  const counts = ({ status, layer }: ValidationResult) =>
    status === "failed" && (layer !== "protocol" || data.feedback !== undefined);
  const failed = data.results.filter(counts).map(({ clauseId }) => clauseId);
  if (failed.length === 0) return undefined;
  const summary = `The work failed its checks: ${brief(failed.join(", "), DETAIL_CHARS)}`;
  return { layer: "model", key: "", summary };
}
