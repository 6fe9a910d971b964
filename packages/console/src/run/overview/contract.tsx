import { useState } from "preact/hooks";
import { brief } from "#base";
import { ROOT_TASK, type ValidationResult } from "#contracts";
import { clausesOf, describeCheck, describeGuard, rootOf, type TaskState } from "#state";
import type { Moment } from "../../history.ts";
import { hrefOf } from "../../shell/route.ts";
import { legible } from "../../ui/format.ts";
import { Badge, Section } from "../../ui/parts.tsx";
import { Prose } from "../../ui/text.tsx";
import { EvidenceList } from "../artifact.tsx";

const SHORT_CHARS = 100;

type Row = Pick<ValidationResult, "clauseId" | "source" | "description"> &
  Partial<Pick<ValidationResult, "method" | "detail" | "evidence">> & { status: string };

/** The task's clauses, each with its verdict from the last round that has ended. */
function rowsOf({ history, run }: Moment, task: TaskState): Row[] {
  const [round] = [...history.all("validation.failed", run.seq), ...history.all("validation.passed", run.seq)]
    .filter(({ data }) => data.taskId === task.id && data.round === task.rounds)
    .sort((a, b) => b.seq - a.seq);
  const results = (task.id === ROOT_TASK && run.result?.validation) || round?.data.results || [];
  const status = task.round ? "checking" : "not_checked";
  const clauses = clausesOf(run, task)
    .filter(({ id }) => !results.some(({ clauseId }) => clauseId === id))
    .map(({ id, source, description, check }) => ({
      clauseId: id,
      source,
      status,
      description: description ?? describeCheck(check),
    }));
  const guards = (task.id === ROOT_TASK && results.length === 0 ? run.contract.guards : []).map((guard) => ({
    clauseId: guard.kind,
    source: guard.source,
    status,
    description: describeGuard(guard),
  }));
  return [...results, ...clauses, ...guards];
}

/** A guard can list dozens of globs, which would bury the clauses around it. */
function Description({ text }: { text: string }) {
  const [isWhole, setWhole] = useState(false);
  return (
    <span class="grow">
      {legible(isWhole ? text : brief(text, SHORT_CHARS))}{" "}
      {text.length > SHORT_CHARS && (
        <button class="link" aria-expanded={isWhole} onClick={() => setWhole(!isWhole)}>
          {isWhole ? "less" : "more"}
        </button>
      )}
    </span>
  );
}

export function Clauses({ moment, task }: { moment: Moment; task: TaskState }) {
  return (
    <ul class="clauses">
      {rowsOf(moment, task).map(
        ({ clauseId, source, status, description, method, detail, evidence }, index) => (
          <li key={`${index} ${clauseId}`}>
            <Badge of={status} />
            <div>
              <div class="row top">
                <Description text={description} />
                <small title={clauseId}>
                  {method && method !== "checked" ? `${source} · ${method}` : source}
                </small>
              </div>
              {detail && (status !== "passed" || method !== "checked") && (
                <div class="muted detail">
                  <Prose text={detail} />
                </div>
              )}
              <EvidenceList of={evidence} />
            </div>
          </li>
        ),
      )}
    </ul>
  );
}

export function Contract(moment: Moment) {
  const { goal, clauses } = moment.run.contract;
  const root = rootOf(moment.run);
  const before = moment.history
    .all("validation.failed", moment.run.seq)
    .findLast(({ data }) => data.taskId === root.id && data.round < root.rounds);
  return (
    <Section
      title="Contract"
      aside={
        <>
          {root.rounds > 0 && <small>{`round ${root.rounds}`}</small>}
          {before && (
            <a
              href={hrefOf(`runs/${moment.run.runId}`, { at: before.seq })}
            >{`See round ${before.data.round}`}</a>
          )}
        </>
      }
    >
      {goal && <Prose text={goal} />}
      {clauses.length === 0 && (
        <p class="muted">Nothing checks the work itself. Surety's own rules still apply.</p>
      )}
      <Clauses moment={moment} task={root} />
    </Section>
  );
}
