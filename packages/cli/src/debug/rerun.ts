import { realpath } from "node:fs/promises";
import { type Archive, artifactsIn, NO_PATCH, patchOf } from "#audit";
import { clip, SuretyError } from "#base";
import { type RerunResult, rerunChecks } from "#folders";
import { AUDIT_CLAUSE, fold, openFindings, provesTests } from "#state";
import { shell } from "#tools";
import { fileFailure } from "../files.ts";
import { MARKS, proofLines } from "../following/report.ts";
import { askedToEnd } from "../signals.ts";
import { type Line, paint, quoted } from "../terminal.ts";

const OUTPUT_CHARS = 1500;

export type Rerun = {
  passed: boolean;
  checks: (RerunResult["checks"][number] & { clauseId: string })[];
  /** Changes to protected tests, and findings of the audit that nobody has cleared. */
  objections: string[];
};

/** Runs an export's command checks on a copy of `dir` with its patch, through the same layers as the run did. */
export async function rerun(archive: Archive, dir: string): Promise<Rerun> {
  const history = archive.histories.get(archive.runId) ?? [];
  const run = fold(history);
  const commands = run.contract.clauses.flatMap(({ id, check }) =>
    check.kind === "command" ? { clauseId: id, ...check } : [],
  );
  if (!run.result?.validation.length) throw refusal("the run has not been checked");
  if (commands.length === 0) throw refusal("the run has no command check");
  const read = artifactsIn(archive);
  const patch = await patchOf(history, read);
  if (!patch) throw refusal(NO_PATCH);

  // Ending by the signal lets the copies be removed.
  const interrupt = new AbortController();
  void askedToEnd().then(() => interrupt.abort());
  const { checks, violations, findings } = await rerunChecks({
    dir: await realpath(dir).catch(fileFailure("read", dir)),
    checks: commands,
    protectTests: provesTests(run),
    patch,
    heldOut: await Promise.all(
      (run.contract.heldOut ?? []).map(async ({ path, artifact }) => ({
        path,
        content: await read(artifact.sha256),
      })),
    ),
    shell: shell(),
    signal: interrupt.signal,
  });
  const isReviewed = run.result.validation.some(
    ({ clauseId, method, status }) => clauseId === AUDIT_CLAUSE && method === "person" && status === "passed",
  );
  const objections = [
    ...violations.map((path) => `${path} is protected, and the patch changes it`),
    ...(isReviewed ? [] : openFindings(findings, run.contract.audit)),
  ];
  return {
    passed: objections.length === 0 && checks.every(({ passed }) => passed),
    checks: checks.map((check, index) => ({ clauseId: commands[index]?.clauseId ?? "", ...check })),
    objections,
  };
}

export function rerunLines({ passed, checks, objections }: Rerun, dir: string): Line[] {
  return [
    ...checks.flatMap(({ clauseId, passed, detail, output, proof }): Line[] => [
      [MARKS[passed ? "passed" : "failed"], " ", paint("bold", clauseId), `: ${detail}`],
      ...(passed ? [] : quoted(clip(output, OUTPUT_CHARS))),
      ...(proof ? proofLines(proof) : []),
    ]),
    ...objections.map((objection): Line => [MARKS.failed, ` ${objection}`]),
    passed
      ? [paint("green", "Reproduced"), `: the checks pass on ${dir} with the run's patch.`]
      : [paint("red", "Not reproduced"), `: the run's patch doesn't hold on ${dir}.`],
  ];
}

function refusal(problem: string): SuretyError {
  return new SuretyError("invalid_input", `--rerun: ${problem}.`);
}
