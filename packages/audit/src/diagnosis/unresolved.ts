import type { RunResult, UnresolvedItem } from "#contracts";
import { eventsOf, type History } from "#state";

/** An item of a result, in today's words. `resolved`: it was an unknown effect, and is known by now. */
export type Unresolved = UnresolvedItem & { since?: "resolved" | "contradicted" };

/** A result never changes, but its unknown effects may be resolved after it, in the run or in a child. */
export function unresolvedNow({ unresolved }: RunResult, tree: readonly History[]): Unresolved[] {
  return unresolved.map((item) => {
    const history = tree.find(([first]) => first?.runId === item.runId) ?? [];
    const last = eventsOf(history, "effect.resolved").findLast(({ data }) => data.callId === item.callId);
    if (!last) return item;
    const { callId, tool, outcome, by, contradicts } = last.data;
    const finding = `Call ${callId} of ${tool} ${outcome === "done" ? "took" : "did not take"} effect`;
    return contradicts
      ? {
          ...item,
          since: "contradicted",
          description: `${finding}, says its ${by}, though a person had found otherwise.`,
        }
      : { ...item, since: "resolved", description: `${finding}, says ${by}.` };
  });
}
