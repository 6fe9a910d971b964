import { type Budget, costUsd, type EventData, type Model } from "#contracts";
import { type Limit, usedUp } from "#state";

/** With less room than this, a request could only be cut off. */
const LEAST_OUTPUT_TOKENS = 32;

export type Reservation = { maxOutputTokens?: number; reserved?: EventData<"model.requested">["reserved"] };

/** For the reply: the cap that the prompt asks for, and the one that a budget sets where nothing else does. */
type Caps = { asked?: number; usual: number };

/** The most that the request may spend, held to it by a cap on its reply. Or else the limit that is too low. */
export function reserve(
  budget: Budget,
  model: Model,
  inputTokens: number,
  { asked, usual }: Caps,
): Reservation | Limit {
  if (usedUp(budget, ["maxModelCalls"])) return "maxModelCalls";
  const { maxTokens = Infinity, maxCostUsd = Infinity } = budget;
  const isCapped = maxTokens < Infinity || maxCostUsd < Infinity;
  const wanted = asked ?? model.maxOutputTokens ?? (isCapped ? usual : undefined);
  if (wanted === undefined) return {};
  // Some servers refuse a cap that reaches past the window.
  const fitting = Math.min(wanted, Math.max(LEAST_OUTPUT_TOKENS, model.contextWindow - inputTokens));
  if (!isCapped) return { maxOutputTokens: fitting };

  const { prices = { input: 0, output: 0 } } = model;
  // A provider decides what it writes to its cache, so all of the input may cost that price.
  const cost = (outputTokens: number) =>
    Math.max(
      ...[0, inputTokens].map((cacheWriteTokens) =>
        costUsd(prices, { inputTokens, outputTokens, cacheWriteTokens }),
      ),
    );
  const byTokens = maxTokens - inputTokens;
  const byCost =
    cost(0) > maxCostUsd ? 0 : prices.output > 0 ? ((maxCostUsd - cost(0)) * 1e6) / prices.output : Infinity;
  if (byTokens < LEAST_OUTPUT_TOKENS) return "maxTokens";
  if (byCost < LEAST_OUTPUT_TOKENS) return "maxCostUsd";
  const maxOutputTokens = Math.floor(Math.min(fitting, byTokens, byCost));
  return {
    maxOutputTokens,
    reserved: { tokens: inputTokens + maxOutputTokens, costUsd: cost(maxOutputTokens) },
  };
}
