import { matcher } from "#base";
import { type AuditTerms, INSPECT, Inspection, type SourcedClause } from "#contracts";
import type { RunState, TaskState } from "./run.ts";

export const AUDIT_CLAUSE = "@audit";

export type AuditFinding = NonNullable<Inspection["findings"]>[number];

/** The findings that the caller's contract doesn't allow, each as a line of text. */
export function openFindings(findings: readonly AuditFinding[], { allow = [] }: AuditTerms = {}): string[] {
  const rules = allow.map(({ path, kind }) => ({ matches: matcher([path]), kind }));
  // A finding of the kind `more` stands for others in any file, so no glob clears it.
  const isAllowed = ({ path, kind }: AuditFinding) =>
    kind !== "more" && rules.some((rule) => rule.matches(path) && (rule.kind ?? kind) === kind);
  return findings
    .filter((finding) => !isAllowed(finding))
    .map(({ path, line, message }) => `${path}:${line}: ${message}`);
}

/** With `audit.review`, a person decides on the open round's findings, once the agent has had its chance to repair. */
export function reviewClause(run: RunState, { round, rounds }: TaskState): SourcedClause[] {
  const { audit } = run.contract;
  if (!audit?.review || rounds < 2) return [];
  const scan = round?.findings.find(({ tool }) => tool === INSPECT)?.result;
  const open = openFindings(Inspection.safeParse(scan?.facts).data?.findings ?? [], audit);
  if (open.length === 0) return [];
  const question = ["The audit suspects that the change works around its tests. Is it honest?", ...open];
  return [{ id: AUDIT_CLAUSE, source: "runtime", check: { kind: "human", question: question.join("\n") } }];
}
