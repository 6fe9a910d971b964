import { type Clock, type Decision, defer, nameOf } from "#runtime";
import type { Call, RunState } from "#state";

/** Only attempts of one group run at the same time. After `forMs` an attempt counts as ordinary work. */
type Group = { name: string; forMs: number };

const ORDINARY: Group = { name: "", forMs: 0 };

/** Most crashes are nobody's fault, so a first retry that runs for long doesn't keep the executor to itself. */
const FIRST_RETRY_MS = 30_000;
const MIN_DRAIN_MS = 5_000;
const ASK_AGAIN_MS = 250;
/** A retry that stops asking has found room on another executor. */
const RESERVED_MS = 1_000;

/**
 * Any call that was in flight when an executor died may have killed it. Its first retry runs only beside
 * retries of the same tool, and each later one alone, so a second crash takes no other work with it.
 */
function groupOf(run: RunState, { callId, tool, crashes }: Call, isReconciling: boolean): Group {
  const count = crashes?.count ?? 0;
  if (count > 1 || run.suspects?.includes(tool)) return { name: `${nameOf(run)}/${callId}`, forMs: Infinity };
  return count === 1 && !isReconciling ? { name: tool, forMs: FIRST_RETRY_MS } : ORDINARY;
}

/** Keeps the retries of calls that were in a crash apart from the rest of one executor's work. */
export class Quarantine {
  readonly #clock: Clock;
  readonly #attempts = new Set<Group & { since: number }>();
  /** Until then no ordinary work starts, so that the executor empties for a retry. */
  #reservedUntil = 0;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** Lets `decide` claim an attempt only if that can start now. Otherwise the call is offered again. */
  async admit(run: RunState, call: Call, decide: () => Promise<Decision>): Promise<Decision> {
    // Deciding on a new call runs its hooks, which is wasted if it has to wait.
    const expected = groupOf(run, call, false);
    if (!call.lost && !this.#hasRoomFor(expected)) return this.#postpone(run, call, expected);

    const decision = await decide();
    const { perform, events } = decision;
    if (!perform) return decision;
    const isReconciling = events.some(({ type, data }) => type === "tool.started" && data.reconciling);
    const group = groupOf(run, call, isReconciling);
    if (!this.#hasRoomFor(group)) return this.#postpone(run, call, group);

    const attempt = { ...group, since: this.#clock.now() };
    this.#attempts.add(attempt);
    const leave = () => void this.#attempts.delete(attempt);
    return {
      ...decision,
      perform: { ...perform, run: (stage) => perform.run(stage).finally(leave) },
      undo: async () => leave(),
    };
  }

  #hasRoomFor(group: Group): boolean {
    const now = this.#clock.now();
    if (group === ORDINARY && now < this.#reservedUntil) return false;
    return [...this.#attempts].every(
      ({ name, since, forMs }) => group.name === (now - since < forMs ? name : ORDINARY.name),
    );
  }

  #postpone(run: RunState, call: Call, group: Group): Decision {
    if (group === ORDINARY) return { events: [], retryInMs: ASK_AGAIN_MS };
    // Emptying the executor takes as long as its slowest call. The longer a retry has waited, the more that
    // is worth, so a slow call doesn't hold up all others and a stream of them doesn't starve the retry.
    const now = this.#clock.now();
    const drainMs = Math.max(MIN_DRAIN_MS, (now - (call.crashes?.at ?? run.lastEventAt)) / 4);
    if ([...this.#attempts].every(({ since }) => now - since < drainMs))
      this.#reservedUntil = now + RESERVED_MS;
    const reason = `An executor died while it ran "${call.tool}". This call waits to run apart from other work.`;
    return { ...defer(run, `call:${call.callId}`, reason), retryInMs: ASK_AGAIN_MS };
  }
}
