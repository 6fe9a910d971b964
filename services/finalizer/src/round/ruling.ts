import { brief } from "#base";
import type { Artifact, Evidence, ValidationResult, Verdict } from "#contracts";

/** What a result is about. */
export type Subject = Pick<ValidationResult, "layer" | "clauseId" | "source" | "method" | "description">;

/** A result, with what only the repair needs: whether one could help, and the output that shows the fault. */
export type Ruling = { result: ValidationResult; broken?: boolean; output?: string };

/** What the finalizer found by itself, without a call. `answer` is given where defaults were filled in. */
export type Examined = { rulings: Ruling[]; artifacts: Artifact[]; answer?: string };

const MAX_SENTENCE_CHARS = 500;

/** A requirement that the runtime adds to the contract's clauses. */
export function demand(layer: Subject["layer"], clauseId: `@${string}`, description: string): Subject {
  return { layer, clauseId, source: "runtime", method: "checked", description };
}

export function rule(
  subject: Subject,
  { passed, detail, broken }: Verdict,
  evidence: Evidence[] = [],
): Ruling {
  return { result: resultOf(subject, passed ? "passed" : "failed", detail, evidence), broken };
}

export function skip(subject: Subject, why: string): Ruling {
  return { result: resultOf(subject, "skipped", why, []) };
}

export function allPassed(rulings: readonly Ruling[]): boolean {
  return rulings.every(({ result }) => result.status === "passed");
}

function resultOf(
  subject: Subject,
  status: ValidationResult["status"],
  detail: string,
  evidence: Evidence[],
) {
  const description = brief(subject.description, MAX_SENTENCE_CHARS);
  return { ...subject, description, status, detail: brief(detail, MAX_SENTENCE_CHARS), evidence };
}
