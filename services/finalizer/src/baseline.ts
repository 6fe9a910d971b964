import {
  type Agent,
  BASELINE,
  type BaselineArguments,
  event,
  type NewEvent,
  ROOT_TASK,
  type SourcedClause,
} from "#contracts";
import { checkOutFork, cleanRoomClauses, type RunState, requestCall, restoreFork, setupFailed } from "#state";
import { requestCheck, verdictOf } from "./round/clauses.ts";
import { deliverablesOf } from "./round/folder.ts";

/** The next step towards a record of the world before the run's first change. */
export function recordBaseline(run: RunState, agent: Agent): NewEvent {
  const inRooms = cleanRoomClauses(run);
  const others = run.contract.clauses.filter(
    (clause) => clause.failsFirst && !inRooms.some(({ id }) => id === clause.id),
  );
  // What a check writes in the folder must be part of the snapshot. A clean room is made from the snapshot.
  return (
    checkOutFork(run, agent) ??
    checkFirst(run, agent, others) ??
    takeSnapshot(run, agent) ??
    checkFirst(run, agent, inRooms) ??
    restoreFork(run, agent) ??
    event("baseline.recorded", {})
  );
}

/** A check that need not fail first runs only to list its tests, so whatever comes of it will do. */
function checkFirst(run: RunState, agent: Agent, clauses: SourcedClause[]): NewEvent | undefined {
  for (const clause of clauses) {
    const finding = run.baseline?.findings.find(({ clauseId }) => clauseId === clause.id);
    if (!finding) return requestCheck(run, agent, ROOT_TASK, clause);
    if (!clause.failsFirst) continue;
    const { passed, broken, detail } = verdictOf(clause, finding.result);
    if (broken) return setupFailed(`The check "${clause.id}" could not be carried out: ${detail}`);
    if (!passed) continue;
    return event("run.stopping", {
      reason: "check_passed_first",
      detail: `The check "${clause.id}" must fail before the work, but it passes already, so it can prove nothing.`,
    });
  }
  return undefined;
}

function takeSnapshot(run: RunState, agent: Agent): NewEvent | undefined {
  const scan = run.baseline?.findings.find(({ tool }) => tool === BASELINE)?.result;
  if (!needsSnapshot(run) || scan?.status === "ok") return undefined;
  if (scan) return setupFailed(`The folder could not be recorded. ${scan.observation}`);
  const checks = cleanRoomClauses(run).map(({ check }) => check.run);
  const args: BaselineArguments = {
    guards: run.contract.guards,
    ...(checks.length > 0 && { checks, deliverables: deliverablesOf(run) }),
  };
  return requestCall(run, agent, { taskId: ROOT_TASK, tool: BASELINE, arguments: args, origin: "runtime" });
}

/** A child's changes show in its root's diff, so it needs a snapshot only for a contract of its own. */
function needsSnapshot({ survey, input, contract }: RunState): boolean {
  const hasOwnUse = contract.guards.length > 0 || contract.clauses.some(({ deliverable }) => deliverable);
  return survey !== undefined && (!input.parent || hasOwnUse);
}
