import type { Entry } from "./entry.ts";
import { ARTIFACTS, EVENTS, NOTICES, RUN_CHANGES, WHOLE_RUNS } from "./inputs.ts";
import type { Form } from "./relation.ts";
import * as steps from "./steps.ts";

/** Each count of rows is a statement of its own to prepare, so only the usual ones are worth it. */
const FEW_ROWS = 3;

/** All that the statement's text depends on. Steps that have nothing to do are left out, since each costs time. */
type Shape = {
  mode: "group" | "alone";
  runs: Form;
  events: Form;
  artifacts: Form;
  notices: 0 | "arrays";
  hasNewRun: boolean;
  releasesTickets: boolean;
};

const texts = new Map<string, string>();

/**
 * One statement that appends to any number of different runs, and returns the `key` of each entry that it stored.
 * A group skips a run that another writer has locked, where a lone commit waits for it. Either takes its locks in
 * one order (existing runs, new runs, artifacts; each sorted), so two of them can't deadlock.
 */
export function appendStatement(entries: Entry[], mode: Shape["mode"]) {
  const runs = entries.map(({ run }) => run).sort((a, b) => (a.key < b.key ? -1 : 1));
  const events = entries.flatMap((entry) => entry.events);
  const artifacts = entries.flatMap((entry) => entry.artifacts);
  const notices = entries.flatMap((entry) => entry.notices);
  const formOf = ({ length }: unknown[]): Form =>
    length === 0 || (runs.length === 1 && length <= FEW_ROWS) ? length : "arrays";

  const shape: Shape = {
    mode,
    runs: formOf(runs),
    events: formOf(events),
    artifacts: formOf(artifacts),
    notices: notices.length === 0 ? 0 : "arrays",
    hasNewRun: runs.some(({ expectedSeq }) => expectedSeq === 0),
    // A lone commit changes its tickets with later statements of its transaction.
    releasesTickets: mode === "group" && events.some(({ type }) => type === "run.finished"),
  };
  const name = `append ${Object.values(shape).join()}`;
  const text = texts.get(name) ?? textOf(shape);
  texts.set(name, text);

  const values = runsInput(shape)
    .values(shape.runs, runs)
    .concat(
      EVENTS.values(shape.events, events),
      ARTIFACTS.values(shape.artifacts, artifacts),
      NOTICES.values(shape.notices, notices),
    );
  return { name, text, values };
}

const runsInput = ({ hasNewRun }: Shape) => (hasNewRun ? WHOLE_RUNS : RUN_CHANGES);

function textOf(shape: Shape): string {
  let parameters = 0;
  const next = () => `$${++parameters}`;
  const hasArtifacts = shape.artifacts !== 0;
  const skipLocked = shape.mode === "group";

  const parts = [runsInput(shape).define(shape.runs, next), EVENTS.define(shape.events, next)];
  if (hasArtifacts) parts.push(ARTIFACTS.define(shape.artifacts, next));
  if (shape.notices) parts.push(NOTICES.define(shape.notices, next));

  parts.push(shape.runs === 1 ? steps.updateOneRun(skipLocked) : steps.updateRuns(skipLocked));
  if (shape.hasNewRun) parts.push(steps.INSERT_RUNS, steps.ACCEPT_BOTH);
  else parts.push(steps.ACCEPT_UPDATED);

  parts.push(steps.INSERT_EVENTS);
  if (hasArtifacts) parts.push(steps.INSERT_ARTIFACTS);
  if (shape.notices) parts.push(steps.INSERT_DELIVERIES);
  if (shape.releasesTickets) parts.push(steps.RELEASE_TICKETS);
  return `with ${parts.join(",")} select key from accepted`;
}
