import { type Artifact, event, type NewEvent, type RunResult, textOf } from "#contracts";
import { excerpt, textArtifact } from "#runtime";
import { type Call, finishCall, outcomeForParent, type RunState, writesOf } from "#state";

const MAX_OBSERVATION_CHARS = 4_500;
const MAX_EVIDENCE = 20;
const STATUSES = { completed: "ok", partial: "error", failed: "error", cancelled: "cancelled" } as const;

/** A child's result is the result of the call that started it. */
export function reportToParent(
  child: RunState,
  result: RunResult,
  call: Call,
): { events: NewEvent[]; answer: Artifact } {
  const { runId, spent, hasRefutedWrite } = child;
  const { outcome, assurance, usage, unresolved } = result;
  const open = unresolved.map(({ description }) => `- ${description}`);
  const said =
    result.finalOutput.length > 0 ? textOf(result.finalOutput) : "The run ended without an answer.";
  const text = [said, ...open].join("\n");
  const answer = textArtifact(text);
  const observation = excerpt(text, MAX_OBSERVATION_CHARS, answer.ref.sha256);
  const evidence = new Map(
    result.validation.flatMap((ruling) => ruling.evidence).map((item) => [item.uri, item]),
  );
  const hasUnknownEffects = unresolved.some(({ kind }) => kind === "unknown_effect");
  const wrote = writesOf(child);
  return {
    answer,
    events: [
      event("child.finished", { callId: call.callId, runId, outcome, usage, spent, hasUnknownEffects }),
      finishCall(call, {
        status: STATUSES[outcomeForParent(result)],
        observation,
        output: observation === text ? undefined : answer.ref,
        facts: {
          runId,
          outcome,
          assurance,
          ...(wrote.length > 0 && { wrote }),
          ...(hasRefutedWrite && { hasRefutedWrite }),
        },
        evidence: [...evidence.values()].slice(0, MAX_EVIDENCE),
      }),
    ],
  };
}
