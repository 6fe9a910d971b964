import { LRUCache } from "lru-cache";
import { type RunEvent, type RunKey, type StoredEvent, upcast } from "#contracts";
import { fold, REDUCER_VERSION, type RunState, rootOf } from "#state";
import { type Log, type Message, nameOf } from "../ports/index.ts";
import type { Written } from "./announce.ts";

type Entry = {
  run: RunState;
  /** The newest events, back to the last one that another process wrote. */
  own: StoredEvent[];
  /** The newest events without a gap, kept from the first time that someone asks for history. */
  history?: RunEvent[];
};

const OWN_EVENTS_KEPT = 8;

/** The states that this process has folded. One may be behind the log, but it is never wrong. */
export class RunCache {
  readonly #log: Log;
  readonly #entries = new LRUCache<string, Entry>({
    max: 2_000,
    maxSize: 30_000,
    sizeCalculation: ({ run, history }) => Math.min(20_000, run.tasks.length + (history?.length ?? 0)),
  });

  constructor(log: Log) {
    this.#log = log;
  }

  /** The state as of now. */
  async load(key: RunKey): Promise<RunState | undefined> {
    const entry = this.#entries.get(nameOf(key));
    if (entry) {
      const { seq, lastEventId } = entry.run;
      const [last, ...newer] = await this.#log.read(key, { after: seq - 1 });
      // Another last event means that the run was purged, or the database restored from a backup.
      if (last?.id === lastEventId) return this.#advance(entry, newer);
      this.#entries.delete(nameOf(key));
    }
    const { snapshot, events } = await this.#log.resume(key, REDUCER_VERSION);
    if (!snapshot && events.length === 0) return undefined;
    return this.#begin(
      fold(
        events.map((stored) => upcast(stored)),
        snapshot?.state as RunState | undefined,
      ),
    );
  }

  /** A state that has at least the message's events. On the hot path that takes no read. */
  async reach(message: Message): Promise<RunState | undefined> {
    const entry = this.#entries.get(nameOf(message));
    const { snapshot } = message;
    if (snapshot?.reducerVersion === REDUCER_VERSION) {
      return entry && entry.run.seq >= snapshot.seq ? entry.run : this.#begin(snapshot.state as RunState);
    }
    const first = message.events[0];
    if (!entry && first?.seq === 1) return this.#begin(fold(message.events.map((stored) => upcast(stored))));
    if (!entry || !first || first.seq > entry.run.seq + 1) return this.load(message);
    return this.#advance(entry, message.events);
  }

  peek(key: RunKey): RunState | undefined {
    return this.#entries.get(nameOf(key))?.run;
  }

  /** Takes in this process's commit. Returns it with the own events just before it, for messages to carry. */
  wrote({ after: run, events, stored }: Written): StoredEvent[] {
    const entry = this.#entries.get(nameOf(run)) ?? { run, own: [] };
    if (entry.run.seq + events.length === run.seq) {
      entry.history?.push(...events);
      entry.own = [...entry.own.slice(-OWN_EVENTS_KEPT), ...stored];
      entry.run = run;
    } else {
      this.#advance(entry, events);
    }
    this.#store(entry);
    return entry.own.at(-1) === stored.at(-1) ? entry.own : stored;
  }

  /** The events from `from` up to that state. */
  async history(run: RunState, from: number): Promise<RunEvent[]> {
    const entry = this.#entries.get(nameOf(run));
    const kept = entry?.history ?? [];
    const first = kept[0]?.seq ?? Infinity;
    if (entry && first <= from && entry.run.seq >= run.seq)
      return kept.slice(from - first, run.seq + 1 - first);

    const stored = await this.#log.read(run, { after: from - 1, limit: run.seq + 1 - from });
    const events = stored.map((event) => upcast(event));
    if (entry?.run.seq === run.seq) this.#store(Object.assign(entry, { history: [...events] }));
    return events;
  }

  #begin(run: RunState): RunState {
    this.#store({ run, own: [] });
    return run;
  }

  #advance(entry: Entry, stored: readonly StoredEvent[]): RunState {
    const events = stored.filter(({ seq }) => seq > entry.run.seq).map((event) => upcast(event));
    if (events[0]?.seq === entry.run.seq + 1) {
      entry.run = fold(events, entry.run);
      entry.own = [];
      for (const event of events) entry.history?.push(event);
    }
    return entry.run;
  }

  /** The cache measures an entry only when it is set anew. */
  #store(entry: Entry): void {
    // With an answer the run is about to end in the finalizer, and nothing would tell this process to drop it.
    if (rootOf(entry.run).candidate !== undefined) entry.history = undefined;
    this.#entries.delete(nameOf(entry.run));
    if (!entry.run.result) this.#entries.set(nameOf(entry.run), entry);
  }
}
