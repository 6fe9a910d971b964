import { ROOT_TASK, type RunEvent } from "#contracts";
import { eventsOf, type History } from "../events.ts";
import { callsMatching, countHolds, pastCalls, runsNamedIn } from "../past-calls.ts";

/** Rounds that pass a `calls` clause which the log doesn't bear out. It takes every run that the count rests on. */
export function* miscounted(
  history: History,
  others: ReadonlyMap<string, History>,
): Iterable<[RunEvent, string]> {
  const named = [
    ...eventsOf(history, "contract.extended").flatMap(({ data }) => data.clauses),
    ...eventsOf(history, "plan.committed").flatMap(({ data }) =>
      data.tasks.flatMap(({ acceptance = [] }) => acceptance),
    ),
  ];
  if (!named.some(({ check }) => check.kind === "calls")) return;
  const isWhole = (events: History) => {
    const needed = new Set(runsNamedIn(events));
    for (const runId of needed) for (const below of runsNamedIn(others.get(runId) ?? [])) needed.add(below);
    return [...needed].every((runId) => others.has(runId));
  };

  for (const round of eventsOf(history, "validation.passed")) {
    const { taskId } = round.data;
    const before = history.slice(0, round.seq);
    if (!isWhole(before)) continue;
    const isRoot = taskId === ROOT_TASK;
    const clauses = isRoot
      ? eventsOf(before, "contract.extended").flatMap(({ data }) => data.clauses)
      : eventsOf(before, "plan.committed")
          .at(-1)
          ?.data.tasks.find(({ id }) => id === taskId)?.acceptance;
    const from = eventsOf(before, "task.started").findLast(({ data }) => data.taskId === taskId)?.seq ?? 0;
    const asKnownThen = new Map(
      [...others].map(([runId, events]) => [
        runId,
        events.filter(({ type, at }) => type !== "effect.resolved" || at <= round.at),
      ]),
    );
    const calls = pastCalls(before, asKnownThen).filter(
      (call) => call.outcome === "succeeded" && (isRoot || (call.taskId === taskId && call.seq > from)),
    );
    for (const { id, check } of clauses ?? []) {
      if (check.kind !== "calls") continue;
      const found = callsMatching(check, calls).length;
      if (!countHolds(check, found))
        yield [round, `Clause ${id} passes, but the log has ${found} such calls.`];
    }
  }
}
