import { messageOf } from "#base";
import { type NewEvent, RULES_FILE, type SourcedClause, type SuccessContract, type Survey } from "#contracts";
import { addsAnything, extendContract, type RunState } from "#state";
import { SetupError } from "../job.ts";

/** What the folder adds to the contract: the repository's rules, its CI gates, and what is always protected. */
export function contractOfFolder(
  { contract }: RunState,
  { rules = {}, alwaysProtected }: Survey,
): NewEvent[] {
  const { gates = [], ...own } = rules;
  const repository = withRules(contract.clauses, own);
  const acceptance = gates.map((gate, index) => {
    const { id, run } = typeof gate === "string" ? { id: `gate-${index + 1}`, run: gate } : gate;
    return { id, check: { kind: "command" as const, run } };
  });
  const ci = extendContract([...contract.clauses, ...repository.data.clauses], "ci", { acceptance });
  return [repository, ci, extendContract([], "runtime", { protect: alwaysProtected })].filter(addsAnything);
}

function withRules(existing: readonly SourcedClause[], rules: SuccessContract) {
  try {
    return extendContract(existing, "repository", rules);
  } catch (error) {
    throw new SetupError(`${RULES_FILE} can't be used. ${messageOf(error)}`);
  }
}
