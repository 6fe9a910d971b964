import { isEval, type RunResult, type ValidationResult } from "#contracts";
import type { RunState } from "../run.ts";
import { isRecorded } from "./history.ts";

const unprovedFork = (original: string) =>
  `Its checks passed on recorded answers, which prove nothing about this run. To prove it, fork the original, run ${original}, with live tools.`;

/** These layers need no tool, so even a recorded fork checks them itself. */
export function asRecorded(result: ValidationResult): ValidationResult {
  const restsOnCalls = result.status !== "skipped" && (result.layer === "task" || result.layer === "outside");
  return restsOnCalls ? { ...result, method: "recorded" } : result;
}

/** A fork's result says where it came from, and claims no proof that the fork did not find itself. */
export function asForkResult(run: RunState, result: RunResult): RunResult {
  if (!run.input.fork) return result;
  const { conversation: _, ...fork } = run.input.fork;
  if (!isRecorded(run) || run.counts.calls === 0) return { ...result, fork };

  const { patch: _patch, folderPatch: _folderPatch, proof: _proof, unchanged: _unchanged, ...rest } = result;
  const validation = result.validation.map(asRecorded);
  const unproved: RunResult = { ...rest, fork, validation, assurance: "none", deliverables: [] };
  const claimsProof = validation.some(({ method, source }) => method === "recorded" && source !== "runtime");
  if (result.outcome !== "completed" || !claimsProof) return unproved;
  return {
    ...unproved,
    outcome: "partial",
    stopReason: "recorded_only",
    unresolved: [{ kind: "stop", description: unprovedFork(fork.runId) }],
  };
}

/** Checks that passed beside stubs prove nothing about the real tools. */
export function asStubbedResult({ input: { stubs = {} } }: RunState, result: RunResult): RunResult {
  return Object.keys(stubs).length > 0 && result.assurance !== "none"
    ? { ...result, assurance: "stubbed" }
    : result;
}

/** A fork or an eval is only a trial, so later runs learn nothing from it. */
export function proposedMemories({ input, memories }: RunState): RunState["memories"] {
  return input.fork || input.stubs || isEval(input.labels) ? [] : memories;
}
