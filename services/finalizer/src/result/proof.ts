import { brief } from "#base";
import { type LayerResult, Proof, ProofLayer, type RunResult } from "#contracts";
import { AUDIT_CLAUSE, cleanRoomClauses, type Finding, type RunState, rootOf, usesFolder } from "#state";
import { inspectionOf, scansIn } from "../round/folder.ts";

const MAX_DETAIL_CHARS = 600;
const LAYER_STATUSES = { passed: "held", failed: "failed", skipped: "not_applied" } as const;

/** The layers of the last round, over all its command checks. */
export function proofOf(run: RunState): Proof | undefined {
  const { findings = [], results = [] } = rootOf(run).conclusion ?? {};
  const clauses = cleanRoomClauses(run);
  const proofs = clauses.flatMap(({ id }) => {
    const { data } = Proof.safeParse(findings.find(({ clauseId }) => clauseId === id)?.result.facts?.proof);
    const named = (detail: string) => (clauses.length > 1 ? `${id}: ${detail}` : detail);
    return data
      ? { ...data, layers: data.layers.map((found) => ({ ...found, detail: named(found.detail) })) }
      : [];
  });
  const audit = results.find(({ clauseId }) => clauseId === AUDIT_CLAUSE);
  const all = proofs.flatMap(({ layers }) => layers);
  if (audit) all.push({ layer: "audit", status: LAYER_STATUSES[audit.status], detail: audit.detail });
  if (run.contract.heldOut && clauses.length === 0)
    all.push({
      layer: "heldOut",
      status: "not_applied",
      detail: "the contract has no command check to run them",
    });
  if (all.length === 0) return undefined;

  const counts = proofs.flatMap(({ tests }) => tests ?? []);
  const total = (name: "passed" | "fixed") => counts.reduce((sum, tests) => sum + tests[name], 0);
  return {
    layers: ProofLayer.options.flatMap((layer) => merge(all.filter((found) => found.layer === layer))),
    ...(counts.length > 0 && { tests: { passed: total("passed"), fixed: total("fixed") } }),
  };
}

/** A linter among the checks has no tests to read, and takes nothing from the check that has. A room's gap does. */
function merge(results: LayerResult[]): LayerResult[] {
  const [first] = results;
  if (!first) return [];
  const order =
    first.layer === "cleanRoom" ? ["failed", "not_applied", "held"] : ["failed", "held", "not_applied"];
  const sorted = results.toSorted((a, b) => order.indexOf(a.status) - order.indexOf(b.status));
  const detail = brief(sorted.map(({ detail }) => detail).join(". "), MAX_DETAIL_CHARS);
  return [{ ...(sorted[0] ?? first), detail }];
}

/** For a completed run whose clauses all look at the folder, and one at least runs a command there. */
export function unchangedOf(run: RunState): RunResult["unchanged"] {
  const { clauses } = run.contract;
  const commands = clauses.filter(({ check }) => check.kind === "command");
  const scan = inspectionOf(scansIn(rootOf(run).conclusion?.findings ?? [])[0]);
  if (scan?.changedFiles !== 0 || commands.length === 0 || !clauses.every(usesFolder)) return undefined;
  const passed = (id: string) => (found: Finding) => found.clauseId === id && found.result.verdict?.passed;
  return { passedBefore: commands.every(({ id }) => run.baseline?.findings.some(passed(id))) };
}
