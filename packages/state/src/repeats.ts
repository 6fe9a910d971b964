import { canonicalJson } from "#base";
import type { ToolResult } from "#contracts";
import type { Call, Repeat } from "./run.ts";
import { succeeded } from "./stopping.ts";

export const REPEATS = { warnAt: 3, stopAt: 5 };

/** A cycle of more calls than these goes unnoticed. */
const CALLS_REMEMBERED = 6;

/**
 * Counts how often a model has made each of its latest calls in vain: it failed, or gave the same result.
 * A write that is new may have changed anything, so the counts start again. One that is repeated, such as
 * a wait or a restart, only excuses the failures.
 */
export function repeatsAfter(repeats: Repeat[] = [], call: Call, result: ToolResult): Repeat[] {
  const failed = !succeeded(result);
  const signature = hashOf(canonicalJson([call.tool, call.arguments]) + (failed ? "" : result.observation));
  const known = repeats.find((repeat) => repeat.signature === signature);
  const hasWritten = result.status === "ok" && call.intent?.effect !== "read";
  const isExcused = (other: Repeat) => hasWritten && (!known || (other.failed && !failed));
  const others = repeats
    .filter((repeat) => repeat !== known)
    .slice(0, CALLS_REMEMBERED - 1)
    .map((other) =>
      isExcused(other) ? { signature: other.signature, failed: other.failed, count: 0 } : other,
    );
  return [{ ...known, signature, failed, count: (known?.count ?? 0) + 1 }, ...others];
}

export function needsWarning({ count, warned }: Repeat): boolean {
  return count >= REPEATS.warnAt && !warned;
}

/** FNV-1a, for where a collision does no harm. */
export function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++)
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash;
}
