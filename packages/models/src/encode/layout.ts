import type { PromptCall, PromptMessage } from "#contracts";

/** A reply's blocks in their order. Reasoning is whole. Text and calls are stored apart, so they have only a place. */
export type Place =
  | { kind: "reasoning"; block: Record<string, unknown> }
  | { kind: "text"; chars: number; metadata?: unknown }
  | { kind: "call" };

export type Piece =
  | Extract<Place, { kind: "reasoning" }>
  | { kind: "text"; text: string; metadata?: unknown }
  | { kind: "call"; call: PromptCall };

/** The reply as its model wrote it: providers sign reasoning with its place. A reply that middleware changed loses the order. */
export function piecesOf(
  { text, calls }: Extract<PromptMessage, { role: "assistant" }>,
  layout: unknown,
): Piece[] {
  const places: Place[] = Array.isArray(layout) ? layout : [];
  const chars = places.reduce((sum, place) => sum + (place.kind === "text" ? place.chars : 0), 0);
  const fits = chars === text.length && places.filter(({ kind }) => kind === "call").length === calls.length;
  const plain: Place[] = [
    ...places.filter(({ kind }) => kind === "reasoning"),
    { kind: "text", chars: text.length },
    ...calls.map(() => ({ kind: "call" as const })),
  ];
  const waiting = [...calls];
  let at = 0;
  return (fits ? places : plain).flatMap((place): Piece[] => {
    if (place.kind === "reasoning") return [place];
    if (place.kind === "call") return waiting.splice(0, 1).map((call) => ({ kind: "call", call }));
    const own = text.slice(at, (at += place.chars));
    // Providers refuse a block with nothing but blanks, unless it carries their signature.
    return own.trim() || place.metadata ? [{ kind: "text", text: own, metadata: place.metadata }] : [];
  });
}

/**
 * The messages at which a provider should cache: the last, and the last of the request before. The second makes
 * that request's prefix hit, however many blocks have come since.
 */
export function cachePoints(messages: readonly { role: string }[]): number[] {
  const lastReply = messages.findLastIndex(({ role }) => role === "assistant");
  return [lastReply - 1, messages.length - 1];
}
