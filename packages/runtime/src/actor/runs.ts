import { SuretyError } from "#base";
import { type Artifact, type NewEvent, type RunEvent, type RunKey, upcast } from "#contracts";
import { fold, headOf, noticesOf, place, type RunState } from "#state";
import { WriteGate } from "../formats/gate.ts";
import {
  type Commit,
  type CommitResult,
  keyOf,
  type Message,
  nameOf,
  sleep,
  UnavailableError,
} from "../ports/index.ts";
import { announce, followUp, type Written } from "./announce.ts";
import { RunCache } from "./cache.ts";
import type { Decide, Decision } from "./decision.ts";
import type { Environment } from "./environment.ts";
import { progressSignals } from "./progress.ts";
import { retryOutages } from "./retry.ts";

/** Conflicts in a row. After the quick retries, each waits a millisecond longer than the last. */
const QUICK_RETRIES = 3;
const MAX_CONFLICTS = 32;

export type Change = { run: RunState; decision: Decision };

/** The only way to append to a run: decide on its state, commit at the expected place, post what became due. */
export class Runs {
  readonly #env: Environment;
  readonly #cache: RunCache;
  readonly #gate: WriteGate;
  readonly #turns = new Map<string, Promise<unknown>>();
  readonly #signalProgress: (run: RunState) => void;

  constructor(env: Environment) {
    this.#env = env;
    this.#cache = new RunCache(env.store.log, env.cacheBytes);
    this.#gate = new WriteGate(env.store);
    this.#signalProgress = progressSignals(env);
  }

  load(key: RunKey): Promise<RunState | undefined> {
    return retryOutages(this.#env, () => this.#cache.load(key));
  }

  /** The run's events from `from` up to that state. */
  history(run: RunState, from: number): Promise<RunEvent[]> {
    return this.#cache.history(run, from);
  }

  /** Begins a run. A `conflict` means that its id is taken. */
  async start(
    key: RunKey,
    events: NewEvent[],
    artifacts?: Artifact[],
    { noWait }: Pick<Commit, "noWait"> = {},
  ): Promise<CommitResult> {
    return (await this.#commit(key, { events, artifacts, noWait }, null)).result;
  }

  /** For a command from outside, or a timer: decides on the state as of now. */
  change(key: RunKey, decide: Decide): Promise<Change> {
    return this.#change(key, decide, { find: () => this.#cache.load(key), cause: () => null });
  }

  /** For what holds in any state from event `seq` on, so that one in the cache will do. */
  changeFrom(since: RunKey & { seq: number }, decide: Decide): Promise<Change> {
    return this.#change(since, decide, { find: () => this.atLeast(since), cause: () => null });
  }

  /** For the work that a message points at. */
  answer(message: Message, decide: Decide): Promise<Change> {
    const cause = (run: RunState) => message.events.at(-1)?.id ?? run.lastEventId;
    return this.#change(message, decide, {
      find: () => this.#cache.reach(message),
      cause,
      work: message.work,
    });
  }

  /** For the result of what was claimed in the state `claimed`. A result is never dropped for a busy run. */
  settle(claimed: RunState, decide: Decide): Promise<Change> {
    const find = () => this.atLeast(claimed);
    const cause = () => claimed.lastEventId;
    return retryOutages(this.#env, () => this.#change(claimed, decide, { find, cause }));
  }

  /** A state that has event `seq`, which may be behind the log. */
  async atLeast(since: RunKey & { seq: number }): Promise<RunState | undefined> {
    const cached = this.#cache.peek(since);
    return cached && cached.seq >= since.seq ? cached : this.#cache.load(since);
  }

  #change(
    key: RunKey,
    decide: Decide,
    how: { find: () => Promise<RunState | undefined>; cause(run: RunState): string | null; work?: string },
  ): Promise<Change> {
    return this.#inTurn(nameOf(key), async () => {
      let conflicts = 0;
      for (let run = await retryOutages(this.#env, how.find); run; run = await this.load(key)) {
        const decision = await decide(run);
        if (decision.events.length === 0) return { run, decision };
        const spent = decision.retryInMs === undefined ? how.work : undefined;
        const { result, after } = await this.#commit(run, decision, how.cause(run), spent).catch(
          async (error: unknown) => {
            await decision.undo?.();
            throw error;
          },
        );
        if (result === "committed") return { run: after, decision };
        await decision.undo?.();
        if (result !== "conflict")
          throw new SuretyError(result, `Run ${key.runId} can't start a child that is ${result}.`);
        if (++conflicts === MAX_CONFLICTS)
          throw new UnavailableError(`Run ${key.runId} changes too fast to be written to. Try again.`);
        if (conflicts > QUICK_RETRIES) await sleep(this.#env.clock, conflicts);
      }
      throw new SuretyError("unknown_run", `There is no run "${key.runId}" in this workspace. Check the id.`);
    });
  }

  /** Handlers of one run in one process take turns, since all but one would only meet a conflict. */
  async #inTurn<Value>(name: string, job: () => Promise<Value>): Promise<Value> {
    const turn = this.#turns.get(name)?.then(job, job) ?? job();
    this.#turns.set(name, turn);
    try {
      return await turn;
    } finally {
      if (this.#turns.get(name) === turn) this.#turns.delete(name);
    }
  }

  async #commit(
    run: RunState | RunKey,
    decision: Decision & Pick<Commit, "noWait">,
    causedBy: string | null,
    spent?: string,
  ) {
    const { store, bus, logger, onCommit } = this.#env;
    const { events, other, artifacts = [], memories = [], noWait } = decision;
    const own = await this.#write(run, events, causedBy);
    const writes = other ? [own, await this.#write(other.run, other.events, own.after.lastEventId)] : [own];
    const appends = writes.map(({ after, events, stored }) => ({
      ...keyOf(after),
      events: stored,
      head: headOf(after),
      notices: noticesOf(after, events),
    }));

    const result = await this.#settleCommit({ appends, artifacts, memories, noWait }, own);
    for (const written of result === "committed" ? writes : []) {
      announce(bus, written, this.#cache.wrote(written), written === own ? spent : undefined);
      this.#signalProgress(written.after);
      followUp(store.log, bus, written).catch((err: unknown) => logger.warn({ err }, "follow-up failed"));
      onCommit?.(written.after, written.events);
    }
    return { result, after: own.after };
  }

  /** The state is folded from the events as they will be stored, which also keeps out any that no reducer takes. */
  async #write(run: RunState | RunKey, newEvents: NewEvent[], causedBy: string | null): Promise<Written> {
    const { clock, newId } = this.#env;
    const before = "seq" in run ? run : undefined;
    const placed = place(run, newEvents, { seq: before?.seq ?? 0, causedBy, at: clock.now(), newId });
    const stored = await retryOutages(this.#env, () => this.#gate.admit(placed));
    const events = stored.map((event) => upcast(event));
    return { before, after: fold(events, before), events, stored };
  }

  /**
   * A commit whose reply was lost is sent again unchanged. At most one copy can take the sequence numbers,
   * and the event's id tells whether a conflict is with our own first copy.
   */
  async #settleCommit(commit: Commit, { after, events }: Written): Promise<CommitResult> {
    const { log } = this.#env.store;
    let tries = 0;
    const result = await retryOutages(this.#env, () => {
      tries += 1;
      return log.commit(commit);
    });
    if (result !== "conflict" || tries === 1) return result;
    const [stored] = await retryOutages(this.#env, () => log.read(after, { after: after.seq - 1, limit: 1 }));
    return stored?.id === events.at(-1)?.id ? "committed" : "conflict";
  }
}
