import type { FinishReason, ModelError } from "#contracts";
import { hasWholeArguments } from "./call-deltas.ts";
import type { Draft } from "./draft.ts";

type Ending = { finish: FinishReason } | { error: ModelError };

/** Providers have many words for each way to stop. Any other word is an ordinary stop. */
const FINISHES: [RegExp, FinishReason][] = [
  [/length|max_(output_)?tokens|context_window/i, "length"],
  [/filter|safety|sensitive|recitation|prohibited|blocklist|guardrail|spii/i, "content_filter"],
  [/refusal/i, "refusal"],
];
const FAULTS: [RegExp, ModelError["code"]][] = [
  [/malformed|unexpected_tool_call|schema_enforcement/i, "bad_generation"],
  [/error|failed|insufficient_system_resource/i, "unavailable"],
  [/abort|cancel|timeout|in_progress|queued/i, "incomplete"],
];

/** Stage 2. Nothing of a reply counts until the provider has said that it is whole. */
export function checkCompleteness(draft: Draft, cutOff: ModelError | undefined): Ending {
  if (draft.error) return { error: draft.error };
  const reason = draft.finishReason;
  if (!reason) {
    if (draft.closed && looksWhole(draft)) return { finish: draft.refusal ? "refusal" : "stop" };
    return {
      error: cutOff ?? { code: "incomplete", message: "The reply ended before the model had finished." },
    };
  }
  const code = FAULTS.find(([words]) => words.test(reason))?.[1];
  if (code) return { error: { code, message: `The provider ended the reply with "${reason}".` } };
  return {
    finish: draft.refusal ? "refusal" : (FINISHES.find(([words]) => words.test(reason))?.[1] ?? "stop"),
  };
}

/** Some servers never give a finish reason, but a proxy also sends the end marker after a broken stream. */
function looksWhole({ text, refusal, calls }: Draft): boolean {
  if (calls.length === 0) return Boolean(text || refusal);
  return calls.every(hasWholeArguments);
}
