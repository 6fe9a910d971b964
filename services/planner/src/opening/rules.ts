import { type NewEvent, RULES_FILE, type Survey } from "#contracts";
import { addsAnything, extendContract, overlongSentence, type RunState } from "#state";
import { SetupError } from "../job.ts";

/** What the folder adds to the contract: the repository's rules, its CI gates, and what is always protected. */
export function contractOfFolder(
  { contract }: RunState,
  { rules = {}, alwaysProtected }: Survey,
): NewEvent[] {
  const { gates = [], ...own } = rules;
  const repository = extendContract(contract.clauses, "repository", own);
  const overlong = overlongSentence([repository]);
  if (overlong) throw new SetupError(`${RULES_FILE} can't be used: ${overlong}.`);
  const acceptance = gates.map((gate, index) => {
    const { id, run } = typeof gate === "string" ? { id: `gate-${index + 1}`, run: gate } : gate;
    return { id, check: { kind: "command" as const, run } };
  });
  const ci = extendContract([...contract.clauses, ...repository.data.clauses], "ci", { acceptance });
  return [repository, ci, extendContract([], "runtime", { protect: alwaysProtected })].filter(addsAnything);
}
