import { canonicalJson } from "#base";
import type { Effect, EventData, RunEvent, ToolResult } from "#contracts";
import { isOwnWork } from "../tasks.ts";
import { inheritedCount } from "./history.ts";

type Asked = Pick<EventData<"tool.requested">, "tool" | "arguments" | "origin" | "clauseId">;

/** A call's result. `changes` counts the distinct writes that its run had made before it. */
type Answer = {
  runId: string;
  seq: number;
  signature: string;
  effect: Effect;
  result: ToolResult;
  changes: number;
};

/** `writes` are in the order of their first result, so an answer's are the first `changes` of them. */
type Recording = { answers: Answer[]; writes: string[] };

/** These statuses say that the original was interrupted, and nothing about what the tool returns. */
const NO_ANSWER: ToolResult["status"][] = ["cancelled", "interrupted", "unknown"];

/** A clause's result carries its verdict, so it answers only for the same check. */
function signatureOf(call: Asked, checks: ReadonlyMap<string, unknown>): string {
  return canonicalJson([call.tool, call.arguments, call.clauseId, checks.get(call.clauseId ?? "")]);
}

function checksOf(history: readonly RunEvent[]): Map<string, unknown> {
  const clauses = history.flatMap(({ type, data }) => (type === "contract.extended" ? data.clauses : []));
  return new Map(clauses.map(({ id, check }) => [id, check]));
}

function recordingOf(history: readonly RunEvent[]): Recording {
  const checks = checksOf(history);
  const calls = new Map<string, Asked>();
  const effects = new Map<string, Effect>();
  const writes = new Set<string>();
  const answers: Answer[] = [];
  for (const { type, data, runId, seq } of history) {
    if (type === "tool.requested") calls.set(data.callId, data);
    if (type === "tool.started") effects.set(data.callId, data.effect);
    // A person's refusal is an answer too, and changes nothing.
    if (type === "approval.decided" && data.decision === "deny") effects.set(data.callId, "read");
    if (type !== "tool.finished") continue;
    const { callId, taskId: _, attempt: __, files: ___, ...result } = data;
    const [call, effect] = [calls.get(callId), result.recorded?.effect ?? effects.get(callId)];
    if (!call || !effect) continue;
    const signature = signatureOf(call, checks);
    if (!NO_ANSWER.includes(result.status))
      answers.push({ runId, seq, signature, effect, result, changes: writes.size });
    if (isOwnWork(call) && effect !== "read" && result.status !== "error") writes.add(signature);
  }
  return { answers, writes: [...writes] };
}

/**
 * What one of the `originals` got for the same call. Each answer is given once, in order, and first those
 * that followed the same writes. Only such an answer does for a check, and only such a read may be repeated.
 */
export function recordedAnswer(
  call: Asked,
  history: readonly RunEvent[],
  originals: readonly (readonly RunEvent[])[],
): ToolResult | undefined {
  const own = recordingOf(history);
  const signature = signatureOf(call, checksOf(history));
  const made = new Set(own.writes);
  const inherited = inheritedCount(history);
  const given = new Set(own.answers.map(({ result }) => `${result.recorded?.runId}/${result.recorded?.seq}`));
  const candidates = originals.map(recordingOf).flatMap(({ answers, writes }) =>
    answers
      .filter((answer) => answer.signature === signature)
      .map((answer) => ({
        ...answer,
        isNew: answer.seq > inherited && !given.has(`${answer.runId}/${answer.seq}`),
        fits: answer.changes === made.size && writes.slice(0, made.size).every((write) => made.has(write)),
      })),
  );
  const answer =
    candidates.find(({ fits, isNew }) => fits && isNew) ??
    candidates.findLast(({ fits, effect }) => fits && (effect === "read" || !isOwnWork(call))) ??
    candidates.find(({ isNew }) => isNew && isOwnWork(call));
  if (!answer) return undefined;
  const { runId, seq, effect, result } = answer;
  return { ...result, recorded: { runId, seq, effect } };
}
