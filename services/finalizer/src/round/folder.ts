import {
  type Agent,
  type Guard,
  INSPECT,
  type InspectArguments,
  Inspection,
  type NewEvent,
  ROOT_TASK,
  type ToolResult,
} from "#contracts";
import { AUDIT_CLAUSE, describeGuard, type Finding, openFindings, type RunState, requestCall } from "#state";
import { demand, type Ruling, rule, type Subject } from "./ruling.ts";

const COMPARISON = demand("outside", "@folder", "The folder can be compared with its baseline");
const STRAYS = demand("outside", "@strays", "No stray files are left behind");
export const STEADY = demand("outside", "@steady", "No file changes while the checks run");
const AUDIT = demand(
  "outside",
  AUDIT_CLAUSE,
  "The change does what the tests ask, and doesn't work around them",
);

/** A round's scans of the folder: one before its checks, and one after. */
export function scansIn(findings: readonly Finding[]): ToolResult[] {
  return findings.filter(({ tool, clauseId }) => tool === INSPECT && !clauseId).map(({ result }) => result);
}

export function inspectionOf(scan: ToolResult | undefined): Inspection | undefined {
  return scan?.status === "ok" ? Inspection.parse(scan.facts) : undefined;
}

export function deliverablesOf({ contract }: RunState): string[] {
  return contract.clauses.flatMap(({ check, deliverable }) =>
    deliverable && check.kind === "file" ? check.path : [],
  );
}

/** The first scan takes the patch and the deliverables, so they are the very files that the checks then see. */
export function requestInspection(run: RunState, agent: Agent, baseline: string, since?: string): NewEvent {
  const { contract, input, survey, byChecks } = run;
  const args: InspectArguments = {
    baseline,
    guards: contract.guards,
    foreign: input.parent?.foreign ?? [],
    byChecks,
    since,
    deliverables: since ? [] : deliverablesOf(run),
    baseCommit: since ? undefined : survey?.baseCommit,
  };
  return requestCall(run, agent, { taskId: ROOT_TASK, tool: INSPECT, arguments: args, origin: "runtime" });
}

/** The guards and strays, as this scan found them. Without a scan, the run has changed nothing. */
export function examineFolder({ contract: { guards } }: RunState, scan: ToolResult | undefined): Ruling[] {
  if (!scan) {
    const untouched = { passed: true, detail: "the run changed nothing" };
    return guards
      .filter(({ source }) => source !== "runtime")
      .map((guard) => rule(subjectOf(guard), untouched));
  }
  const found = inspectionOf(scan);
  if (!found) return [rule(COMPARISON, { passed: false, broken: true, detail: scan.observation })];
  const verdictOn = (paths: string[] = [], fault: string) => ({
    passed: paths.length === 0,
    detail: paths.length === 0 ? scan.observation : `${fault} ${paths.join(", ")}`,
  });
  return [
    ...guards.map((guard, index) =>
      rule(subjectOf(guard), verdictOn(found.violations[index], "changed"), scan.evidence),
    ),
    rule(STRAYS, verdictOn(found.strays, "left"), scan.evidence),
  ];
}

/** The audit reads the patch that the round's first scan took. */
export function examineAudit({ contract }: RunState, scan: ToolResult | undefined): Ruling[] {
  const findings = inspectionOf(scan)?.findings;
  if (!findings) return [];
  const lines = openFindings(findings, contract.audit);
  const clean =
    findings.length === 0
      ? "nothing in the change works around the tests"
      : "the contract allows what it found";
  const [detail = clean, ...more] = lines;
  return [
    { ...rule(AUDIT, { passed: lines.length === 0, detail }, scan?.evidence), output: more.join("\n") },
  ];
}

function subjectOf(guard: Guard): Subject {
  return {
    ...demand("outside", `@${guard.kind}:${guard.source}`, describeGuard(guard)),
    source: guard.source,
  };
}

/** The run changed what it must not, so nothing that its checks say can be trusted. */
export function breaksGuard({ clauseId, status }: Ruling["result"]): boolean {
  return status === "failed" && /^@(writeScope|protect|protectExisting):/.test(clauseId);
}
