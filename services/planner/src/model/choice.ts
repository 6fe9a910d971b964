import { type Encoding, FormatError, type Model, type RequestPurpose } from "#contracts";
import { encodingOf, formatOneEncoding } from "#models";
import type { Stop, TaskState } from "#state";
import { type Job, SetupError } from "../job.ts";

/** Many models that don't reason refuse a higher cap. */
const PLAIN_OUTPUT_TOKENS = 8_192;
/** A cap counts reasoning too, for which OpenAI advises at least 25,000. Models that reason take twice this. */
const REASONING_OUTPUT_TOKENS = 32_000;

export function modelFor({ run, agent, task }: Job, purpose: RequestPurpose): Model {
  const { fallbackModel, judgeModel } = agent.definition;
  const usual = purpose === "judge" ? (judgeModel ?? run.route?.model) : run.route?.model;
  const name = task.onFallback ? fallbackModel : usual;
  return (name === undefined ? undefined : agent.models[name]) ?? agent.model;
}

/** Until an upgrade is finished, the older release must be able to replay every request. */
export async function encodingFor({ runtime }: Job, model: Model): Promise<Encoding> {
  const encoding = encodingOf(model);
  if ((await runtime.store.format()) > 1) return encoding;
  const older = formatOneEncoding(encoding);
  if (!older) throw new SetupError(new FormatError(`The model "${model.id}"`).message);
  return older;
}

/** The part of the window that is kept free for the reply. */
function outputRoom({ maxOutputTokens, contextWindow, reasons }: Model): number {
  const usual = reasons ? REASONING_OUTPUT_TOKENS : PLAIN_OUTPUT_TOKENS;
  return Math.min(maxOutputTokens ?? usual, Math.floor(contextWindow / 4));
}

/** The cap on a reply under a budget. Reasoning that outgrows it is billed and leaves nothing, so then it doubles. */
export function outputCap(model: Model, { spent, onFallback, corrections }: TaskState): number {
  // On the fallback, the reasoning that was counted may be the other model's.
  const reasons = model.reasons || (spent.reasoningTokens > 0 && !onFallback);
  if (!reasons) return outputRoom(model);
  const room = Math.min(REASONING_OUTPUT_TOKENS, Math.floor(model.contextWindow / 4));
  return corrections > 0 ? 2 * room : room;
}

export function inputRoom(model: Model): number {
  return model.contextWindow - outputRoom(model);
}

/** The stop for a request that has failed for good. */
export function modelStop({ failure }: TaskState): Stop | undefined {
  if (!failure?.final) return undefined;
  const { code, message } = failure.error;
  const detail = `The model request failed (${code}): ${message}`;
  if (code === "context_length") return { reason: "context_overflow", detail };
  return { reason: code === "content_filter" ? "model_refused" : "model_error", detail };
}
