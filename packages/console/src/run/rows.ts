import { useMemo } from "preact/hooks";
import type { RunEvent } from "#contracts";
import type { History } from "../history.ts";
import { describe } from "./describe.ts";

export const KINDS = ["all", "model", "tools", "checks", "trouble"] as const;
export type Kind = (typeof KINDS)[number];

const TYPES = {
  model: /^(model|context)\./,
  tools: /^(tool|approval|input|attempt|effect|child)\./,
  checks: /^(contract|baseline|candidate|validation|judgement)\./,
};

function matches(event: RunEvent, history: History, kind: Kind, search: string): boolean {
  if (kind !== "all" && kind !== "trouble" && !TYPES[kind].test(event.type)) return false;
  if (kind !== "trouble" && !search) return true;
  const { text, tone } = describe(event, history);
  if (kind === "trouble" && tone !== "bad" && tone !== "warn") return false;
  const has = (whole: string, part: string) => whole.toLowerCase().includes(part);
  return (
    has(`${event.type} ${text}`, search) ||
    has(JSON.stringify(event.data), JSON.stringify(search).slice(1, -1))
  );
}

/** The events that pass the filter. A new event costs one test, however long the run is. */
export function useRows(history: History, kind: Kind, search: string): RunEvent[] {
  const found = useMemo(() => ({ rows: [] as RunEvent[], tested: 0 }), [history, kind, search]);
  for (const event of history.events.slice(found.tested)) {
    if (matches(event, history, kind, search)) found.rows.push(event);
  }
  found.tested = history.events.length;
  return found.rows;
}
