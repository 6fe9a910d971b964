import { type Agent, event, type NewEvent, type SourcedClause } from "#contracts";
import type { Decision } from "#runtime";
import {
  AUDIT_CLAUSE,
  baselineSnapshot,
  callFor,
  clausesOf,
  preview,
  RESERVED_RETRY_MS,
  type Round,
  type RunState,
  requestBaseline,
  type TaskState,
  taskOf,
  usesFolder,
} from "#state";
import { requestCheck, rulingOn, subjectOf } from "./clauses.ts";
import { conclude } from "./conclude.ts";
import {
  breaksGuard,
  examineAudit,
  examineFolder,
  inspectionOf,
  requestInspection,
  STEADY,
  scansIn,
} from "./folder.ts";
import { examinePlan } from "./plan.ts";
import { allPassed, type Examined, type Ruling, rule, skip } from "./ruling.ts";

/** A formatter among the checks settles after one round. Files that never settle can't be vouched for. */
const MAX_VOIDED_IN_A_ROW = 2;

/** Takes a task's round one step further: to its next check, or to its verdict. */
export function validate(
  run: RunState,
  agent: Agent,
  taskId: string,
  examined: Examined,
  now: number,
): Decision {
  const task = taskOf(run, taskId);
  if (task.round) {
    const { rulings, artifacts, answer } = examined;
    const events = proceed(run, agent, task, task.round, rulings).map((next) =>
      next.type === "validation.passed" && answer ? event(next.type, { ...next.data, answer }) : next,
    );
    return events.length > 0 ? { events, artifacts } : { events, retryInMs: RESERVED_RETRY_MS };
  }
  const clauses = clausesOf(run, task);
  if (task.spec && clauses.length === 0) {
    return { events: [event("task.finished", { taskId, status: "succeeded" })] };
  }
  if (needsBaseline(run, clauses)) return { events: requestBaseline(run) };
  const started = event("validation.started", { taskId, round: task.rounds + 1 });
  const first = validate(preview(run, [started], now), agent, taskId, examined, now);
  return { ...first, events: [started, ...first.events] };
}

function needsBaseline({ baseline, survey, input }: RunState, clauses: SourcedClause[]): boolean {
  const looksAtFolder = survey !== undefined && (input.source !== undefined || clauses.some(usesFolder));
  return !baseline && (looksAtFolder || clauses.some(({ failsFirst }) => failsFirst));
}

/** The cheapest and most certain come first: the folder, the checks, a model's judgement, a person's. */
function proceed(run: RunState, agent: Agent, task: TaskState, round: Round, ofAnswer: Ruling[]): NewEvent[] {
  if (round.isLost)
    return [event("validation.voided", { taskId: task.id, round: task.rounds, paths: ["."] })];
  const isRoot = !task.spec;
  const baseline = isRoot ? baselineSnapshot(run) : undefined;
  const [before, after] = scansIn(round.findings);
  if (baseline && !before) return [requestInspection(run, agent, baseline)];

  const clauses = clausesOf(run, task).filter(
    ({ check }) => check.kind !== "schema" && check.kind !== "calls",
  );
  const ofPlan = isRoot ? examinePlan(run) : [];
  const ofAudit = clauses.some(({ id }) => id === AUDIT_CLAUSE) ? [] : examineAudit(run, before);
  const ofFolder = isRoot ? [...examineFolder(run, after ?? before), ...ofAudit] : [];
  const found = clauses.flatMap((clause) => rulingOn(clause, round) ?? []);
  const isTainted = ofFolder.some(({ result, broken }) => broken || breaksGuard(result));

  if (!after && !isTainted) {
    const open = clauses.filter((clause) => !rulingOn(clause, round));
    const mayAsk = !run.stopping && allPassed([...ofAnswer, ...ofPlan, ...ofFolder, ...found]);
    const request = nextCheck(run, agent, task, open, mayAsk);
    if (request) return [request];
    const since = inspectionOf(before)?.snapshot;
    if (baseline && since && found.length > 0) return [requestInspection(run, agent, baseline, since)];
  }

  // Other runs of the tree may write while a child's checks run, so only the root's round can be disturbed.
  const disturbed = isTainted || run.input.parent ? [] : (inspectionOf(after)?.disturbed ?? []);
  if (disturbed.length > 0) {
    if (task.voidedInARow < MAX_VOIDED_IN_A_ROW) {
      return [event("validation.voided", { taskId: task.id, round: task.rounds, paths: disturbed })];
    }
    const detail = `${disturbed.join(", ")} changed while the checks ran, in each round. If the checks generate a file, delete it. If it belongs in the folder, git must ignore it before the run starts`;
    ofFolder.push(rule(STEADY, { passed: false, detail }, after?.evidence));
  }

  const why = run.stopping && !isTainted ? "The run had stopped." : "An earlier check failed.";
  const ofClauses = clauses.map((clause) => rulingOn(clause, round) ?? skip(subjectOf(clause), why));
  return conclude(run, task, [...ofAnswer, ...ofClauses, ...ofPlan, ...ofFolder]);
}

function nextCheck(
  run: RunState,
  agent: Agent,
  { id: taskId }: TaskState,
  open: SourcedClause[],
  mayAsk: boolean,
) {
  const checked = open.find(({ check }) => check.kind !== "human" && callFor(check));
  if (checked) return requestCheck(run, agent, taskId, checked);
  if (!mayAsk) return undefined;

  // Clauses that must not see the answer are judged in a request of their own.
  for (const seesAnswer of [false, true]) {
    const judged = open.filter(({ check }) => check.kind === "judge" && !!check.seesAnswer === seesAnswer);
    if (judged.length > 0)
      return event("judgement.requested", { taskId, clauseIds: judged.map(({ id }) => id) });
  }
  return open[0] && requestCheck(run, agent, taskId, open[0]);
}
