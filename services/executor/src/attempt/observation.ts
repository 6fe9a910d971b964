import { clip } from "#base";
import { type Agent, type ArtifactRef, estimateTokens, type ToolContext } from "#contracts";
import { excerpt } from "#runtime";

const MAX_OBSERVATION_TOKENS = 8_000;
const MAX_OUTPUT_CHARS = 8_000_000;

/** How many characters of such a text the model gets: at most a fifth of its window. */
export function roomFor(text: string, { model }: Agent): number {
  const tokens = Math.max(400, Math.min(MAX_OBSERVATION_TOKENS, model.contextWindow / 5));
  if (text.length <= tokens) return tokens;
  const sample = text.slice(0, tokens * 3);
  return Math.floor((tokens * sample.length) / estimateTokens(sample));
}

/** A long text is cut for the model, and kept as an artifact that it can page through. */
export function observe(
  text: string,
  agent: Agent,
  context: ToolContext,
): { observation: string; output?: ArtifactRef } {
  const room = roomFor(text, agent);
  if (text.length <= room) return { observation: text };
  const output = context.store(clip(text, MAX_OUTPUT_CHARS), { mediaType: "text/plain; charset=utf-8" });
  return { observation: excerpt(text, room, output.sha256), output };
}
