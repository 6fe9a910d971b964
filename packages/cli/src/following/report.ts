import type { Unresolved } from "#audit";
import { brief, clip } from "#base";
import {
  type Approval,
  artifactsOf,
  CONFIRM,
  describeTests,
  describeUnchanged,
  LAYER_NAMES,
  type Proof,
  type RunResult,
  textOf,
  type UsageSummary,
  type ValidationResult,
} from "#contracts";
import { type Line, paint, quoted } from "../terminal.ts";
import { counted, dollars } from "../words.ts";

const DETAIL_CHARS = 1500;
const ROUTINE_CHARS = 64;
const HASH_CHARS = 12;

export const MARKS = {
  passed: paint("green", "✓"),
  failed: paint("red", "✗"),
  skipped: paint("yellow", "-"),
};

const LAYER_MARKS = { held: "passed", failed: "failed", not_applied: "skipped" } as const;

const ASSURANCES = {
  checked: "every clause was checked",
  judged: "some clauses were judged by a model",
  stubbed: "its clauses passed with stubs in place of tools, which proves nothing about the real ones",
  none: "it kept Surety's rules, but the work itself was not checked. Give it a check with --check",
};

/** The answer, then each clause with its verdict and evidence, and last the outcome. */
export function reportOf(
  runId: string,
  result: RunResult,
  commandFor: (words: string) => string,
  unresolved: Unresolved[] = result.unresolved,
): Line[] {
  // In place of an answer, a stopped run gives its reason, which a resolution has outdated.
  const answer = unresolved.some(({ since }) => since) ? "" : textOf(result.finalOutput).trim();
  const files = [...artifactsOf(result.finalOutput), ...result.deliverables];
  const sections: Line[][] = [
    answer ? quoted(answer, "│ ") : [],
    result.validation.flatMap(clauseLines),
    result.proof ? proofLines(result.proof) : [],
    files.map(({ name, mediaType, sha256 }) => [`Deliverable ${name ?? mediaType}: artifact ${sha256}`]),
    result.patch ? [[`Patch for ${result.patch.baseCommit}: artifact ${result.patch.artifact.sha256}`]] : [],
    unresolved
      .filter(({ kind, description }) => kind !== "stop" || !answer.includes(description))
      .flatMap((item) => unresolvedLines(runId, item, commandFor)),
    [outcomeLine(result), [paint("dim", `Run ${runId}: ${usageOf(result.usage)}`)]],
  ];
  return sections.flatMap((lines) => (lines.length > 0 ? [[], ...lines] : []));
}

/** The arguments are shown whole: they are what is being approved. A confirmation's only repeat its reason. */
export function approvalLines(
  approval: Pick<Approval, "tool" | "reason" | "arguments" | "messages">,
): Line[] {
  return [
    [paint("yellow", `${approval.tool} needs approval: `), approval.reason],
    ...(approval.tool === CONFIRM ? [] : quoted(JSON.stringify(approval.arguments, null, 2) ?? "")),
    ...(approval.messages ?? []).flatMap((text): Line[] => [
      [paint("yellow", "The user has written:")],
      ...quoted(text),
    ]),
  ];
}

export function howToDecide(approvalId: string, commandFor: (words: string) => string): Line[] {
  return ["approve", "deny"].map((decision) => [`  ${commandFor(`${decision} ${approvalId}`)}`]);
}

/** Surety's own clauses, whose ids begin with @, take one line each unless they fail. */
function clauseLines(clause: ValidationResult): Line[] {
  const { status, clauseId, source, method, description, detail, evidence } = clause;
  const verdict = [MARKS[status], " ", paint("bold", clauseId), ` ${status}: `];
  const origin = paint("dim", ` (${source}, ${method})`);
  const needsNoWords = status === "passed" && method === "checked";
  if (needsNoWords && clauseId.startsWith("@"))
    return [[...verdict, brief(description, ROUTINE_CHARS), origin]];
  return [
    [...verdict, description, origin],
    ...(detail.trim() && !needsNoWords ? quoted(clip(detail, DETAIL_CHARS)) : []),
    ...evidence.map(
      ({ uri, summary, artifact }): Line => [
        paint("dim", `  evidence ${shortHashes(`${uri}, sha256 ${artifact.sha256}`)}: ${summary}`),
      ],
    ),
  ];
}

export function proofLines({ layers, tests }: Proof): Line[] {
  return [
    ...layers.map(({ layer, status, detail }): Line => {
      const verdict = [MARKS[LAYER_MARKS[status]], " ", paint("bold", LAYER_NAMES[layer])];
      return [...verdict, ` ${status.replace("_", " ")}: `, detail.replace(/\s+/g, " ")];
    }),
    ...(tests ? [[`${describeTests(tests)}.`]] : []),
  ];
}

const shortHashes = (text: string) => text.replace(/[0-9a-f]{64}/g, (hash) => hash.slice(0, HASH_CHARS));

function unresolvedLines(runId: string, item: Unresolved, commandFor: (words: string) => string): Line[] {
  if (item.kind === "clause") return [];
  if (item.since === "resolved") return [[paint("green", "Resolved since: "), item.description]];
  const line: Line = [paint("yellow", "Unresolved: "), item.description.replace(/\s+/g, " ")];
  if (item.kind !== "unknown_effect") return [line];
  const resolve = commandFor(`resolve ${item.runId ?? runId} ${item.callId} done`);
  return [line, [`  Once you have looked: ${resolve} (or not-done)`]];
}

/** What a run's `completed` rests on. */
export function completionOf({ assurance, unchanged }: RunResult): string {
  return unchanged ? describeUnchanged(unchanged) : ASSURANCES[assurance];
}

function outcomeLine(result: RunResult): Line {
  const { outcome, stopReason } = result;
  if (outcome === "completed") return [paint("green", outcome), `: ${completionOf(result)}`];
  return [paint(outcome === "failed" ? "red" : "yellow", outcome), ` (${stopReason})`];
}

export function usageOf(usage: UsageSummary): string {
  return [
    counted(usage.modelCalls, "model call"),
    counted(usage.toolCalls, "tool call"),
    ...(usage.repairs > 0 ? [counted(usage.repairs, "repair")] : []),
    (usage.estimated ? "about " : "") + counted(usage.inputTokens + usage.outputTokens, "token"),
    ...(usage.costUsd > 0 ? [dollars(usage.costUsd)] : []),
  ].join(", ");
}
