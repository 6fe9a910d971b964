import type { RunEvent } from "#contracts";
import type { RunState } from "../run.ts";

export const INVARIANTS = {
  1: "Every model request has a manifest",
  2: "Every reply keeps its raw form",
  3: "Every call has exactly one result",
  4: "Every side effect has an identity and a verification status",
  5: "A task starts only when it is ready",
  6: "An observation never stands in for evidence",
  7: "A repairable failure returns to the loop",
  8: "Nothing starts after a stop",
  9: "The record holds committed events, in order",
  10: "Completed means that every clause passed in the last round",
  11: "A run keeps its agent, ends after its children, and ends once",
} as const;

export type Invariant = keyof typeof INVARIANTS;

export type Violation = { invariant: Invariant; runId: string; seq: number; message: string };

/** Yields what is wrong with one event, given the state before it. */
export type EventCheck = (event: RunEvent, run: RunState) => Iterable<string>;

/**
 * Makes the check for one run. Rules state their conditions anew and call none of the selectors that
 * decisions use, so that a bug in one of those can't hide from the check.
 */
export type Rule = () => EventCheck;
