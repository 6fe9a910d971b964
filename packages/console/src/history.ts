import type { Client } from "#client";
import type { EventType, RunEvent } from "#contracts";
import { fold, type RunState, reduce } from "#state";

/** States share all that an event leaves alone, so a checkpoint costs little. */
const CHECKPOINT_EVERY = 50;

/** A run's events, and its state after any of them, by the reducers that the services use. It only grows. */
export class History {
  readonly events: RunEvent[] = [];
  readonly #checkpoints: RunState[] = [];
  readonly #byType = new Map<EventType, RunEvent[]>();
  readonly #byThread = new Map<string, RunEvent[]>();
  #latest: RunState | undefined;

  /** Skips an event that it already has, so that two readers may overlap. */
  add(event: RunEvent): void {
    if (event.seq <= this.events.length) return;
    this.#latest = reduce(this.#latest, event);
    if (this.events.length % CHECKPOINT_EVERY === 0) this.#checkpoints.push(this.#latest);
    this.events.push(event);
    file(this.#byType, event.type, event);
    const thread = threadOf(event);
    if (thread) file(this.#byThread, thread, event);
  }

  /** Fetches the events that it lacks. */
  async catchUp(client: Client, runId: string, signal?: AbortSignal): Promise<this> {
    for (const event of await client.events(runId, { after: this.events.length, signal })) this.add(event);
    return this;
  }

  get latest(): RunState {
    if (!this.#latest) throw new Error("The run's events have not been read yet.");
    return this.#latest;
  }

  stateAt(seq: number): RunState {
    if (seq === this.#latest?.seq) return this.#latest;
    const checkpoint = this.#checkpoints[Math.floor((seq - 1) / CHECKPOINT_EVERY)];
    return fold(this.events.slice(checkpoint?.seq, seq), checkpoint);
  }

  eventAt(seq: number): RunEvent {
    const event = this.events[seq - 1];
    if (!event) throw new Error(`The run has no event ${seq}.`);
    return event;
  }

  /** The events of a type, up to and including `seq`. */
  all<Type extends EventType>(type: Type, seq = Infinity): RunEvent<Type>[] {
    return (this.#byType.get(type) ?? []).filter((event) => event.seq <= seq) as RunEvent<Type>[];
  }

  /** Every event of the tool call or model request that this one belongs to. */
  thread(event: RunEvent): RunEvent[] {
    return this.#byThread.get(threadOf(event) ?? "") ?? [];
  }

  ofCall<Type extends EventType>(callId: string, type: Type): RunEvent<Type> | undefined {
    return lastOf(this.#byThread.get(`call ${callId}`) ?? [], type);
  }
}

/** One place in a run. Every part of the page is drawn from it, and so moves with the slider. */
export type Moment = { history: History; run: RunState; isLatest: boolean };

export function lastOf<Type extends EventType>(events: RunEvent[], type: Type): RunEvent<Type> | undefined {
  return events.findLast((event) => event.type === type) as RunEvent<Type> | undefined;
}

function threadOf({ data }: RunEvent): string | undefined {
  if ("callId" in data && data.callId) return `call ${data.callId}`;
  return "request" in data && typeof data.request === "number" ? `request ${data.request}` : undefined;
}

function file<Key>(shelves: Map<Key, RunEvent[]>, key: Key, event: RunEvent): void {
  const shelf = shelves.get(key);
  if (shelf) shelf.push(event);
  else shelves.set(key, [event]);
}
