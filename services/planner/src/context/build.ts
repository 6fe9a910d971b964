import type { Model } from "#contracts";
import { messagesOf, type Stop, transcriptOf, withPictures, writesAmong } from "#state";
import type { Job } from "../job.ts";
import { inputRoom, modelStop } from "../model/choice.ts";
import type { Context } from "../model/exchange.ts";
import { applyMiddleware } from "../model/middleware.ts";
import { tokensOf, totalOf } from "../text/tokens.ts";
import type { WorkRecord } from "./digest.ts";
import { pictureOf } from "./pictures.ts";
import { preambleFor } from "./preamble.ts";

/** Optional sections fill the preamble up to this share of the window. The rest is the history's. */
const PREAMBLE_SHARE = 0.5;

export type Built =
  | { context: Context }
  /** The history must shrink to `room` tokens first. */
  | { tooLong: WorkRecord; room: number }
  | { stop: Stop };

/** The context of a task's next step. The task's own history goes whole while it fits. */
export async function buildContext(job: Job, model: Model): Promise<Built> {
  const { runtime, run, task } = job;
  const { overflowedAt = Infinity, historyFrom } = task;
  const window = inputRoom(model);
  const stored = await preambleFor(job, model, Math.min(window, overflowedAt) * PREAMBLE_SHARE);
  const fixed = totalOf(stored.included);
  if (fixed > window) {
    const detail = `The instructions, tools and request take about ${fixed} tokens, and the model has room for ${window}.`;
    return { stop: { reason: "context_overflow", detail } };
  }

  const events = await runtime.runs.history(run, historyFrom);
  const transcript = transcriptOf(events, task.id, { pictures: true });
  const history = messagesOf(transcript);
  const historyTokens = tokensOf(history);
  // Where the provider refused a size that the estimate allowed, the provider is right.
  const room = Math.min(window - fixed, (overflowedAt - fixed) / 2);
  if (historyTokens > room && transcript.turns.length > 0) {
    const writes = new Set(writesAmong(events).map(({ callId }) => callId));
    return { tooLong: { ...transcript, writes }, room };
  }
  const refusal = fixed + historyTokens >= overflowedAt && modelStop(task);
  if (refusal) return { stop: refusal };

  const shown = await withPictures(history, (sha256) => pictureOf(job, sha256));
  const { opening } = stored;
  const { encoding } = stored.preamble;
  const compacted = transcript.summary !== undefined && {
    history: `before event ${historyFrom}, a summary stands in`,
  };
  const context = {
    encoding,
    prompt: { ...opening, messages: [...opening.messages, ...shown] },
    manifest: {
      preamble: stored.sha256,
      history: { from: historyFrom, to: run.seq },
      included: { ...stored.included, history: historyTokens },
      omitted: compacted ? { ...stored.omitted, ...compacted } : stored.omitted,
    },
    artifacts: stored.artifacts,
  };
  return { context: await applyMiddleware(job, stored.preamble, context) };
}
