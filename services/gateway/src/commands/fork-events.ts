import { canonicalJson } from "#base";
import {
  type Agent,
  type ArtifactRef,
  BUDGET_LIMITS,
  type Budget,
  type EventData,
  event,
  type ForkTools,
  type NewEvent,
  type RunEvent,
  type Stubs,
} from "#contracts";
import { addsAnything, budgetFor, fold, openingContract, type RunState } from "#state";

export type Branch = {
  history: readonly RunEvent[];
  point: RunState;
  runId: string;
  stubs?: Stubs;
  agent: Agent;
  /** The original's agent, if it still loads. */
  former: Agent | undefined;
  tools: ForkTools;
  by: string;
  patch: ArtifactRef | undefined;
  now: number;
};

/** A fork's first commit. The copies keep their numbers, because manifests refer to events by number. */
export function forkEvents(branch: Branch): { events: NewEvent[]; budget: Budget } {
  const { history, point, agent, tools, by, patch } = branch;
  const budget = budgetFor(agent, callersBudget(branch));
  const slot = point.locks.find(({ id }) => id === "slot");
  const restores = tools === "live" && point.survey?.baseCommit !== undefined;
  const events = [
    ...history.slice(0, point.seq).map((original) => copyOf(original, branch)),
    event("run.forked", { agent: { id: agent.id, version: agent.version }, budget, tools, by, patch }),
    ...addedContract(branch),
    ...point.locks.map(({ id }) => event("lock.released", { id })),
    ...(slot
      ? [event("lock.requested", { id: slot.id, resource: slot.resource, capacity: slot.capacity })]
      : []),
    ...(restores ? [event("baseline.requested", {})] : []),
  ];
  return { events, budget };
}

function copyOf({ type, data }: RunEvent, branch: Branch): NewEvent {
  if (type === "run.accepted") return event(type, acceptedAsFork(data, branch));
  // In the real queue, the copy of a lock would tell other runs that the fork had held their files.
  if (type === "lock.requested") return event(type, { ...data, resource: `inherited:${branch.runId}` });
  return { type, data } as NewEvent;
}

function acceptedAsFork(
  { inputHash: _hash, traceparent: __, conversationId, ...input }: EventData<"run.accepted">,
  { history, point, tools, stubs, now }: Branch,
): EventData<"run.accepted"> {
  const { runId, seq: at } = point;
  const { deadline, source } = input;
  const conversation = conversationId ? { id: conversationId, before: runId } : input.fork?.conversation;
  // The branch that the original named may have moved on.
  const ref = tools === "live" && source ? fold(history).survey?.baseCommit : undefined;
  return {
    ...input,
    source: source && ref ? { ...source, ref } : source,
    deadline: deadline && now + Math.max(0, deadline - (history[at - 1]?.at ?? now)),
    stubs: stubs ? { ...input.stubs, ...stubs } : input.stubs,
    fork: { runId, at, tools, conversation },
  };
}

/** The limits that were the caller's own. Those that came from the former agent give way to the new one's. */
function callersBudget({ point: { input }, former }: Branch): Budget {
  const agents = former ? budgetFor(former, undefined) : {};
  const own = BUDGET_LIMITS.filter((limit) => input.budget[limit] !== agents[limit]);
  return Object.fromEntries(own.map((limit) => [limit, input.budget[limit]]));
}

/** Another agent brings its own clauses and guards. The original's stay: a contract only grows. */
function addedContract({ point: { contract }, agent, former }: Branch): NewEvent[] {
  const known = new Set(
    [...contract.clauses.map(({ check }) => check), ...contract.guards].map(canonicalJson),
  );
  const taken = new Set(contract.clauses.map(({ id }) => id));
  const freeId = (id: string): string => (taken.has(id) ? freeId(`agent:${id}`) : id);
  // Where the former agent protected the tests, the guards are there already, or the caller lifted them.
  return openingContract(agent, { allowTestChanges: former?.definition.protectTests })
    .map(({ data: { source, clauses, guards } }) =>
      event("contract.extended", {
        source,
        clauses: clauses
          .filter(({ check }) => !known.has(canonicalJson(check)))
          .map((clause) => ({ ...clause, id: freeId(clause.id) })),
        guards: guards.filter((guard) => !known.has(canonicalJson(guard))),
      }),
    )
    .filter(addsAnything);
}
