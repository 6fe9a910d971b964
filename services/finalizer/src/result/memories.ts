import type { Outcome } from "#contracts";
import type { Memory, Runtime, Secrets } from "#runtime";
import { proposedMemories, type RunState } from "#state";

const MAX_MEMORIES_A_RUN = 10;

/** A masked secret, a labelled credential, or a long token with both letters and digits. */
const SECRETIVE =
  /\[secret |PRIVATE KEY|(password|passcode|secret|token|api[ _-]?key|密码|密钥)\s*(is\b|[:=：是为])|\b(?=[\w-]*\d)(?=[\w-]*[a-z])\w[\w-]{31,}/i;

/** The proposals that pass the policy. A run that didn't complete may have learned the wrong thing. */
export function memoriesOf(
  { newId, clock }: Runtime,
  secrets: Secrets,
  run: RunState,
  outcome: Outcome,
): Memory[] {
  if (outcome !== "completed") return [];
  const { workspaceId, runId, input } = run;
  const fit = proposedMemories(run).filter(
    ({ text }) => !SECRETIVE.test(text) && secrets.mask(text) === text,
  );
  const distinct = new Map(fit.map((memory) => [memory.text.toLowerCase().replace(/\s+/g, " "), memory]));
  return [...distinct.values()]
    .slice(0, MAX_MEMORIES_A_RUN)
    .map((memory) => ({ ...memory, id: newId(), workspaceId, userId: input.userId, runId, at: clock.now() }));
}
