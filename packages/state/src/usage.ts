import type { UsageSummary } from "#contracts";

export const NO_USAGE: UsageSummary = {
  modelCalls: 0,
  toolCalls: 0,
  repairs: 0,
  inputTokens: 0,
  outputTokens: 0,
  cachedTokens: 0,
  reasoningTokens: 0,
  costUsd: 0,
  estimated: false,
};

export function addUsage(total: UsageSummary, more: Partial<UsageSummary>): UsageSummary {
  const cacheWriteTokens = (total.cacheWriteTokens ?? 0) + (more.cacheWriteTokens ?? 0);
  return {
    ...(cacheWriteTokens !== 0 && { cacheWriteTokens }),
    modelCalls: total.modelCalls + (more.modelCalls ?? 0),
    toolCalls: total.toolCalls + (more.toolCalls ?? 0),
    repairs: total.repairs + (more.repairs ?? 0),
    inputTokens: total.inputTokens + (more.inputTokens ?? 0),
    outputTokens: total.outputTokens + (more.outputTokens ?? 0),
    cachedTokens: total.cachedTokens + (more.cachedTokens ?? 0),
    reasoningTokens: total.reasoningTokens + (more.reasoningTokens ?? 0),
    costUsd: total.costUsd + (more.costUsd ?? 0),
    estimated: total.estimated || (more.estimated ?? false),
  };
}
