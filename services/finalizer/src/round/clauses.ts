import type { Agent, Check, NewEvent, SourcedClause, ToolResult, Verdict } from "#contracts";
import { callFor, describeCheck, type Round, type RunState, requestCall } from "#state";
import { type Ruling, rule, type Subject } from "./ruling.ts";

const KINDS: Record<Check["kind"], Pick<Subject, "layer" | "method">> = {
  schema: { layer: "structure", method: "checked" },
  calls: { layer: "task", method: "checked" },
  command: { layer: "task", method: "checked" },
  tool: { layer: "task", method: "checked" },
  judge: { layer: "task", method: "model-judged" },
  human: { layer: "task", method: "person" },
  file: { layer: "outside", method: "checked" },
  http: { layer: "outside", method: "checked" },
  sql: { layer: "outside", method: "checked" },
};

export function subjectOf({ id, source, description, check }: SourcedClause): Subject {
  return { ...KINDS[check.kind], clauseId: id, source, description: description ?? describeCheck(check) };
}

export function requestCheck(run: RunState, agent: Agent, taskId: string, clause: SourcedClause): NewEvent {
  const call = callFor(clause.check);
  if (!call) throw new Error(`No call carries out the ${clause.check.kind} check "${clause.id}".`);
  return requestCall(run, agent, { taskId, ...call, origin: "check", clauseId: clause.id });
}

/** A call that gave no verdict has not passed. */
export function verdictOf({ check }: SourcedClause, result: ToolResult): Verdict {
  const { verdict, status, facts, observation } = result;
  const neverRan = check.kind === "command" && status === "error" && !facts;
  if (verdict) return { ...verdict, broken: neverRan };
  const isFinding = status === "timeout" || (check.kind === "human" && facts?.decision === "deny");
  return { passed: false, detail: observation, broken: !isFinding };
}

/** What the round has found out about the clause so far. */
export function rulingOn(clause: SourcedClause, { findings, judgements }: Round): Ruling | undefined {
  for (const { verdicts, evidence } of judgements) {
    const verdict = verdicts.find(({ clauseId }) => clauseId === clause.id);
    if (verdict) return rule(subjectOf(clause), verdict, evidence);
  }
  const result = findings.find(({ clauseId }) => clauseId === clause.id)?.result;
  if (!result) return undefined;
  return {
    ...rule(subjectOf(clause), verdictOf(clause, result), result.evidence),
    output: result.observation,
  };
}
