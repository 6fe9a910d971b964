import type { FinishReason, ModelCall, ModelError, ModelReply } from "#contracts";
import { isPortableId } from "../encode/calls.ts";
import { type Maker, ownEcho, toEcho } from "../encode/encoding.ts";
import type { Draft, DraftCall } from "./draft.ts";
import { joinFragments, readArguments } from "./json.ts";
import { withoutThinking } from "./live-text.ts";
import { readTextCalls } from "./text-calls.ts";

/** Stage 3. A whole draft becomes a reply in no provider's shape. */
export function normalize(
  draft: Draft,
  finish: FinishReason,
  encoding: Maker,
  textTools: boolean,
): { reply: ModelReply; interim?: boolean } | { error: ModelError } {
  const answer = withoutThinking(draft.text);
  const written = textTools ? readTextCalls(answer) : { text: answer, calls: [] };
  const message = { text: draft.refusal || written.text, ...toEcho(encoding, draft.echo) };
  // A reply that was stopped may have lost the end of a call, or the calls that it depends on.
  if (finish !== "stop") return { reply: { ...message, calls: [], finish } };

  const calls = [...draft.calls, ...written.calls];
  if (calls.some((call) => !call.name.trim())) {
    const message = "A tool call can't be read: it needs a tool's name, and arguments in valid JSON.";
    return { error: { code: "bad_generation", message } };
  }
  // Servers say "stop" with calls and "tool_calls" without any, so the calls decide.
  return {
    reply: {
      ...message,
      calls: calls.map((call) => modelCall(call, encoding)),
      finish: calls.length > 0 ? "tool_calls" : "stop",
    },
    ...(draft.isCommentary && calls.length === 0 && { interim: true }),
  };
}

function modelCall({ id, name, fragments, echo }: DraftCall, encoding: Maker): ModelCall {
  return {
    ...(id?.trim() && { providerId: id }),
    name: name.trim(),
    ...readArguments(joinFragments(fragments)),
    // Only its maker gets an unusual id back, so the echo must say who that is.
    ...(id?.trim() && !isPortableId(id) && { echo: ownEcho(encoding) }),
    ...toEcho(encoding, echo),
  };
}
