import { clip } from "#base";
import { estimateTokens, type PromptMessage } from "#contracts";

/** Above what the large providers charge for one picture. */
export const IMAGE_TOKENS = 1_600;

/** For a message's role and framing, and again for each call's. */
const FRAME_TOKENS = 12;

function tokensOfMessage(message: PromptMessage): number {
  switch (message.role) {
    case "user":
      return sum(
        message.parts,
        (part) =>
          part.type === "text"
            ? estimateTokens(part.text)
            : part.type === "file"
              ? part.tokens
              : IMAGE_TOKENS,
        FRAME_TOKENS,
      );
    case "assistant":
      return sum(
        message.calls,
        (call) =>
          FRAME_TOKENS + estimateTokens(call.name + JSON.stringify(call.arguments)) + tokensOfEcho(call),
        FRAME_TOKENS + estimateTokens(message.text) + tokensOfEcho(message),
      );
    case "tool":
      return FRAME_TOKENS + estimateTokens(message.text);
  }
}

/** Reasoning goes back with its reply, and is often longer than all the rest. */
function tokensOfEcho({ echo }: { echo?: unknown }): number {
  return echo === undefined ? 0 : estimateTokens(JSON.stringify(echo));
}

export function tokensOf(messages: readonly PromptMessage[]): number {
  return sum(messages, tokensOfMessage);
}

export function totalOf(included: Record<string, number>): number {
  return sum(Object.values(included), (tokens) => tokens);
}

/** How many characters of this text fit in so many tokens. */
export function charsWithin(text: string, tokens: number): number {
  return Math.max(0, Math.floor(text.length * Math.min(1, tokens / Math.max(1, estimateTokens(text)))));
}

/** The ends of a text may be denser than its middle, so the result is measured again. */
export function clipToTokens(text: string, tokens: number): string {
  let clipped = text;
  while (clipped.length > 1 && estimateTokens(clipped) > tokens) {
    clipped = clip(text, Math.max(1, charsWithin(clipped, tokens)));
  }
  return clipped;
}

/** The longest start of the list that fits. */
export function takeWithin<Item>(items: readonly Item[], room: number, size: (item: Item) => number): Item[] {
  let used = 0;
  const end = items.findIndex((item) => (used += size(item)) > room);
  return end < 0 ? [...items] : items.slice(0, end);
}

function sum<Item>(items: readonly Item[], size: (item: Item) => number, start = 0): number {
  return items.reduce((total, item) => total + size(item), start);
}
