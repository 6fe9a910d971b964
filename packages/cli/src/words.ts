import type { AgentRef, TokenUsage, UsageSummary } from "#contracts";

export const nameOf = ({ id, version }: AgentRef) => `${id}@${version}`;

export const figure = (count: number) => count.toLocaleString("en");

export function tokensOf({ inputTokens, outputTokens, estimated }: TokenUsage | UsageSummary): string {
  return (estimated ? "~" : "") + figure(inputTokens + outputTokens);
}

/** A model without prices has no cost, which is not the same as being free. */
export const dollars = (costUsd: number | undefined) => (costUsd ? `$${costUsd.toFixed(4)}` : "-");

export const USAGE_HEADINGS = ["MODEL CALLS", "TOOL CALLS", "TOKENS", "COST"];

export function usageCells(usage: UsageSummary): string[] {
  return [figure(usage.modelCalls), figure(usage.toolCalls), tokensOf(usage), dollars(usage.costUsd)];
}

export function timeOf(epochMs: number): string {
  return `${new Date(epochMs).toISOString().slice(0, 19)}Z`;
}

export function counted(count: number, noun: string): string {
  return `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
}
