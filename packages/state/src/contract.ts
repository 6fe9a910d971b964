import { SuretyError } from "#base";
import {
  type Agent,
  type Check,
  type ClauseSource,
  event,
  type Guard,
  type HeldOutFile,
  MAX_TEXT_CHARS,
  type NewEvent,
  type SourcedClause,
  type SuccessContract,
} from "#contracts";
import { TEST_GUARDS } from "#test-files";

type Draft = Omit<SourcedClause, "source">;

function judged(prefix: string, index: number, statement: string): Draft {
  return { id: `${prefix}-${index + 1}`, description: statement, check: { kind: "judge", statement } };
}

/** Every part of a contract becomes a clause. A model judges those that have no check. */
function clausesIn({
  goal,
  acceptance = [],
  deliverables = [],
  evidence = [],
  nonGoals = [],
}: SuccessContract) {
  const clauses = [
    ...acceptance.map((item, index) => (typeof item === "string" ? judged("acceptance", index, item) : item)),
    ...deliverables.map((item, index): Draft => {
      if (typeof item === "string") return judged("deliverable", index, `The work delivers: ${item}`);
      const check: Check = { kind: "file", path: item.path };
      return { id: `deliverable-${index + 1}`, description: item.description, check, deliverable: true };
    }),
    ...evidence.map((item, index) => judged("evidence", index, `The evidence includes: ${item}`)),
    ...nonGoals.map((item, index) => judged("non-goal", index, `The work stays clear of: ${item}`)),
  ];
  // If every clause has a check, those checks define the goal, so no model judges it.
  const hasSentences = [...acceptance, ...deliverables, ...evidence, ...nonGoals].some(
    (item) => typeof item === "string",
  );
  if (goal === undefined || !hasSentences) return clauses;
  return [...clauses, { ...judged("goal", 0, `This goal is reached: ${goal}`), id: "goal" }];
}

/** A sentence within its own limit may pass a statement's, with the words that are put before it. */
function checkLength({ id, check }: Draft, source: ClauseSource): void {
  const excess = check.kind === "judge" ? Array.from(check.statement).length - MAX_TEXT_CHARS : 0;
  if (excess <= 0) return;
  const advice = `In the ${source}'s contract, shorten the sentence "${id}" by ${excess} characters.`;
  throw new SuretyError("invalid_input", advice);
}

/** Adds a source's contract to the clauses that the run has. An id that is taken gets its source in front. */
export function extendContract(
  existing: readonly SourcedClause[],
  source: ClauseSource,
  contract: SuccessContract,
  moreGuards: Omit<Guard, "source">[] = [],
): NewEvent<"contract.extended"> {
  const taken = new Set(existing.map((clause) => clause.id));
  const clauses = clausesIn(contract).map((clause) => {
    checkLength(clause, source);
    let { id } = clause;
    while (taken.has(id)) id = `${source}:${id}`;
    taken.add(id);
    return { ...clause, id, source };
  });
  const { goal, writeScope, protect = [] } = contract;
  const guards: Omit<Guard, "source">[] = [
    ...(writeScope ? [{ kind: "writeScope" as const, globs: writeScope }] : []),
    ...(protect.length > 0 ? [{ kind: "protect" as const, globs: protect }] : []),
    ...moreGuards,
  ];
  return event("contract.extended", {
    source,
    goal,
    clauses,
    guards: guards.map((guard) => ({ ...guard, source })),
  });
}

export function addsAnything({ data }: NewEvent<"contract.extended">): boolean {
  return (
    data.goal !== undefined ||
    data.clauses.length > 0 ||
    data.guards.length > 0 ||
    !!(data.heldOut ?? data.audit)
  );
}

/** The part of the contract that is known when a run is accepted: its caller's and its agent's. */
export function openingContract(
  { definition }: Agent,
  caller: SuccessContract = {},
  heldOut: HeldOutFile[] = [],
): NewEvent<"contract.extended">[] {
  const guards = definition.protectTests && !caller.allowTestChanges ? TEST_GUARDS : [];
  const own = extendContract([], "caller", caller);
  const { audit } = caller;
  const first = event("contract.extended", {
    ...own.data,
    ...(heldOut.length > 0 && { heldOut }),
    ...(audit && { audit }),
  });
  return [first, extendContract(first.data.clauses, "agent", definition.contract ?? {}, guards)].filter(
    addsAnything,
  );
}
