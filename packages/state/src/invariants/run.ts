import { messageOf } from "#base";
import type { RunEvent } from "#contracts";
import { reduce } from "../reduce/index.ts";
import type { RunState } from "../run.ts";
import { callsEndOnce, effectsAreAccountedFor } from "./calls.ts";
import { forksRepeatNoEffect, recordedAnswersProveNothing } from "./forks.ts";
import { completedIsProved, failuresAreRepaired, passesRestOnEvidence } from "./proof.ts";
import { eventsAreInOrder, malformation, runsEndOnce } from "./record.ts";
import { repliesAnswerRequests, requestsHaveManifests } from "./requests.ts";
import type { Invariant, Rule, Violation } from "./rule.ts";
import { nothingStartsAfterAStop } from "./stops.ts";
import { tasksStartWhenReady } from "./tasks.ts";

const RULES: [Invariant, Rule][] = [
  [1, requestsHaveManifests],
  [2, repliesAnswerRequests],
  [3, callsEndOnce],
  [4, effectsAreAccountedFor],
  [4, forksRepeatNoEffect],
  [5, tasksStartWhenReady],
  [6, passesRestOnEvidence],
  [7, failuresAreRepaired],
  [8, nothingStartsAfterAStop],
  [9, eventsAreInOrder],
  [10, completedIsProved],
  [10, recordedAnswersProveNothing],
  [11, runsEndOnce],
];

/** The invariants whose whole point is a field that the event's schema demands. */
const SHAPES: Partial<Record<string, Invariant>> = { "model.requested": 1, "model.responded": 2 };

/**
 * What is wrong with a run's events, from its first on. The run need not have ended. Nothing is said of the
 * events after one that can't be folded, since no state follows it.
 */
export function checkInvariants(events: readonly RunEvent[]): Violation[] {
  const checks = RULES.map(([invariant, rule]) => ({ invariant, check: rule() }));
  const violations: Violation[] = [];
  let run: RunState | undefined;

  for (const event of events) {
    const { runId, seq, type } = event;
    const report = (invariant: Invariant, message: string) =>
      violations.push({ invariant, runId, seq, message });
    const earlier = violations.length;
    const fault = malformation(event);
    if (fault) report(SHAPES[type] ?? 9, fault);
    for (const { invariant, check } of checks)
      for (const message of run && !fault ? check(event, run) : []) report(invariant, message);
    try {
      run = reduce(run, event);
    } catch (error) {
      if (violations.length === earlier) report(9, messageOf(error));
      break;
    }
  }
  return violations;
}
