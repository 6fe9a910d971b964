import type { PromptMessage } from "#contracts";
import { tokensOf } from "../../text/tokens.ts";
import { DETAILS, type Detail, show } from "./detail.ts";
import type { Turn } from "./turn.ts";

export type Shown = { detail: Detail; messages: PromptMessage[] };

/** Turns are stored in aligned blocks of these sizes, so that a request names few and each is stored once. */
const BLOCKS = [64, 8, 1] as const;
const RECENT_TURNS = 50;

/** Of so many turns, the first whose words may be shown. It moves a block at a time, which keeps a provider's cache. */
export function firstRecent(count: number): number {
  const [, block] = BLOCKS;
  return Math.floor(Math.max(0, count - RECENT_TURNS) / block) * block;
}

/** How much of each turn fits in `room` tokens. Reads go first, then the words, and writes last. */
export function fit(turns: readonly Turn[], room: number): Shown[] {
  // A power of two, so that a turn is cut to the same bytes whatever the length of the newest request.
  const limit = 2 ** Math.floor(Math.log2(Math.max(8, room) / 8));
  const entries = turns.map((turn) => ({
    turn,
    shown: { detail: "nothing", messages: [] } as Shown,
    tokens: 0,
  }));
  let used = 0;

  function raise(from: number, detail: Detail, most: number): void {
    for (const entry of entries.slice(from).reverse()) {
      if (DETAILS.indexOf(entry.shown.detail) >= DETAILS.indexOf(detail)) continue;
      const messages = show(entry.turn, detail, limit);
      const tokens = tokensOf(messages);
      if (used + tokens - entry.tokens > most) return;
      used += tokens - entry.tokens;
      Object.assign(entry, { shown: { detail, messages }, tokens });
    }
  }

  const recent = firstRecent(turns.length);
  // Without the last exchange, the request may make no sense.
  raise(-1, "dialogue", room / 3);
  raise(0, "writes", room);
  raise(recent, "whole", (used + room) / 2);
  raise(recent, "dialogue", room);
  raise(recent, "whole", room);
  return entries.map(({ shown }) => shown);
}

/** A block holds turns that are shown alike, so later requests find the same blocks again. */
export function inBlocks(turns: readonly Shown[]): PromptMessage[][] {
  const blocks: PromptMessage[][] = [];
  for (let start = 0; start < turns.length; ) {
    const isBlock = (size: number) =>
      start % size === 0 &&
      start + size <= turns.length &&
      turns.slice(start, start + size).every(({ detail }) => detail === turns[start]?.detail);
    const end = start + (BLOCKS.find(isBlock) ?? 1);
    blocks.push(turns.slice(start, end).flatMap(({ messages }) => messages));
    start = end;
  }
  return blocks.filter((messages) => messages.length > 0);
}
