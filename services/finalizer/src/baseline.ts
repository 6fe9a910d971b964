import { type Agent, BASELINE, event, type NewEvent, ROOT_TASK } from "#contracts";
import { checkOutFork, type RunState, requestCall, restoreFork, setupFailed } from "#state";
import { requestCheck, verdictOf } from "./round/clauses.ts";

/**
 * The next step towards a record of the world before the run's first change. The `failsFirst` checks go
 * first, so that what they write is part of that record.
 */
export function recordBaseline(run: RunState, agent: Agent): NewEvent {
  const findings = run.baseline?.findings ?? [];
  const checkout = checkOutFork(run, agent);
  if (checkout) return checkout;
  for (const clause of run.contract.clauses.filter(({ failsFirst }) => failsFirst)) {
    const finding = findings.find(({ clauseId }) => clauseId === clause.id);
    if (!finding) return requestCheck(run, agent, ROOT_TASK, clause);
    const { passed, broken, detail } = verdictOf(clause, finding.result);
    if (broken) return setupFailed(`The check "${clause.id}" could not be carried out: ${detail}`);
    if (!passed) continue;
    return event("run.stopping", {
      reason: "check_passed_first",
      detail: `The check "${clause.id}" must fail before the work, but it passes already, so it can prove nothing.`,
    });
  }
  if (!needsSnapshot(run)) return event("baseline.recorded", {});

  const scan = findings.find(({ tool }) => tool === BASELINE)?.result;
  if (scan?.status === "ok") return restoreFork(run, agent) ?? event("baseline.recorded", {});
  if (scan) return setupFailed(`The folder could not be recorded. ${scan.observation}`);
  const { guards } = run.contract;
  return requestCall(run, agent, {
    taskId: ROOT_TASK,
    tool: BASELINE,
    arguments: { guards },
    origin: "runtime",
  });
}

/** A child's changes show in its root's diff, so it needs a snapshot only for a contract of its own. */
function needsSnapshot({ survey, input, contract }: RunState): boolean {
  const hasOwnUse = contract.guards.length > 0 || contract.clauses.some(({ deliverable }) => deliverable);
  return survey !== undefined && (!input.parent || hasOwnUse);
}
