import { LRUCache } from "lru-cache";
import { type RunEvent, type RunKey, type StoredEvent, upcast } from "#contracts";
import { fold, REDUCER_VERSION, type RunState, rootOf } from "#state";
import { type Log, type Message, nameOf } from "../ports/index.ts";
import { SNAPSHOT_EVERY, type Written } from "./announce.ts";
import { heapBytesOf } from "./size.ts";

type Entry = {
  run: RunState;
  /** What a message carries: the newest events, back to another process's last, or all of a run that has just begun. */
  recent: StoredEvent[];
  /** The newest events without a gap, kept from the first time that someone asks for history. */
  history?: { events: RunEvent[]; bytes: number };
};

const RECENT_EVENTS = 8;
/** Besides its input and its calls. */
const STATE_BYTES = 2_000;
const TASK_BYTES = 1_000;

/** The states that this process has folded. One may be behind the log, but it is never wrong. */
export class RunCache {
  readonly #log: Log;
  readonly #entries: LRUCache<string, Entry>;

  constructor(log: Log, maxBytes = 16 * 2 ** 20) {
    this.#log = log;
    // A run that is larger than the cache still gets half of it, or each of its steps would read all of it.
    const sizeCalculation = (entry: Entry) => Math.min(maxBytes / 2, bytesOf(entry));
    this.#entries = new LRUCache({ maxSize: maxBytes, sizeCalculation });
  }

  /** The state as of now. Where the run is known to have had only `about` events, it has no snapshot to look for. */
  async load(key: RunKey, about = Infinity): Promise<RunState | undefined> {
    const entry = this.#entries.get(nameOf(key));
    if (entry) {
      const { seq, lastEventId } = entry.run;
      const [last, ...newer] = await this.#log.read(key, { after: seq - 1 });
      // Another last event means that the run was purged, or the database restored from a backup.
      if (last?.id === lastEventId) return this.#advance(entry, newer);
      this.#entries.delete(nameOf(key));
    }
    if (about < SNAPSHOT_EVERY) return this.#begin(await this.#log.read(key));
    const { snapshot, events } = await this.#log.resume(key, REDUCER_VERSION);
    return this.#begin(events, snapshot?.state as RunState | undefined);
  }

  /** A state that has at least the message's events. On the hot path that takes no read. */
  async reach(message: Message): Promise<RunState | undefined> {
    const entry = this.#entries.get(nameOf(message));
    const first = message.events[0];
    if (!entry && first?.seq === 1) return this.#begin(message.events);
    if (!entry || !first || first.seq > entry.run.seq + 1) return this.load(message, message.seq || Infinity);
    return this.#advance(entry, message.events);
  }

  peek(key: RunKey): RunState | undefined {
    return this.#entries.get(nameOf(key))?.run;
  }

  /** Takes in this process's commit. Returns it with the recent events before it, for messages to carry. */
  wrote({ after: run, events, stored }: Written): StoredEvent[] {
    const entry = this.#entries.get(nameOf(run)) ?? { run, recent: [] };
    if (entry.run.seq + events.length === run.seq) {
      remember(entry, events);
      entry.recent = [...entry.recent.slice(-RECENT_EVENTS), ...stored];
      entry.run = run;
    } else {
      advance(entry, stored);
    }
    this.#store(entry);
    return entry.recent.at(-1) === stored.at(-1) ? entry.recent : stored;
  }

  /** The committed events from `from` up to that state, which may be a preview. */
  async history(run: RunState, from: number): Promise<RunEvent[]> {
    const entry = this.#entries.get(nameOf(run));
    const isCurrent = entry && (entry.run.seq >= run.seq || run.lastEventId === "");
    if (entry && !entry.history && entry.recent[0]?.seq === 1) this.#keepHistory(entry, entry.recent);
    const kept = entry?.history?.events ?? [];
    const first = kept[0]?.seq ?? Infinity;
    if (isCurrent && first <= from) return kept.slice(from - first, run.seq + 1 - first);
    const stored = await this.#log.read(run, { after: from - 1, limit: run.seq + 1 - from });
    if (entry && entry.run.seq === stored.at(-1)?.seq) return [...this.#keepHistory(entry, stored)];
    return stored.map((event) => upcast(event));
  }

  #keepHistory(entry: Entry, stored: readonly StoredEvent[]): RunEvent[] {
    const events = stored.map((event) => upcast(event));
    entry.history = { events, bytes: heapBytesOf(events) };
    this.#store(entry);
    return events;
  }

  #begin(stored: StoredEvent[], from?: RunState): RunState | undefined {
    if (!from && stored.length === 0) return undefined;
    const events = stored.map((event) => upcast(event));
    const run = fold(events, from);
    this.#store({ run, recent: run.seq <= RECENT_EVENTS ? stored : [] });
    return run;
  }

  #advance(entry: Entry, stored: readonly StoredEvent[]): RunState {
    if (advance(entry, stored)) this.#store(entry);
    return entry.run;
  }

  /** The cache measures an entry only when it is set anew. */
  #store(entry: Entry): void {
    const { run, history } = entry;
    // With an answer the run is about to end in the finalizer, and nothing would tell this process to drop it.
    if (rootOf(run).candidate !== undefined) entry.history = undefined;
    this.#entries.delete(nameOf(run));
    if (!run.result && entry.history === history) this.#entries.set(nameOf(run), entry);
  }
}

/** Folds the events that follow on from the entry's last, and says whether there were any. */
function advance(entry: Entry, stored: readonly StoredEvent[]): boolean {
  const newer = stored.filter(({ seq }) => seq > entry.run.seq);
  if (newer[0]?.seq !== entry.run.seq + 1) return false;
  const events = newer.map((event) => upcast(event));
  entry.run = fold(events, entry.run);
  entry.recent = entry.run.seq <= RECENT_EVENTS ? [...entry.recent, ...newer] : [];
  remember(entry, events);
  return true;
}

function remember({ history }: Entry, events: readonly RunEvent[]): void {
  if (!history) return;
  for (const event of events) history.events.push(event);
  history.bytes += heapBytesOf(events);
}

/** An input can hold a plan of a thousand tasks, which is too much to measure at every commit. */
const inputBytes = new WeakMap<RunState["input"], number>();

function bytesOf({ run, recent, history }: Entry): number {
  const ofInput = inputBytes.get(run.input) ?? heapBytesOf(run.input);
  inputBytes.set(run.input, ofInput);
  const ofState = STATE_BYTES + TASK_BYTES * run.tasks.length + ofInput + heapBytesOf(run.calls);
  return ofState + (history?.bytes ?? heapBytesOf(recent));
}
