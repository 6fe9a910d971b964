import type { RunKey } from "#contracts";
import {
  type DeltaSignal,
  deltaTopic,
  type EndSignal,
  endTopic,
  type LogEnd,
  type Runtime,
  repeat,
  type Subscription,
} from "#runtime";
import { Alarm } from "../alarm.ts";
import type { Caller } from "../callers/callers.ts";
import { Occupancy } from "../callers/limits.ts";
import { Moves } from "./moves.ts";

/** Signals can be lost, so one query asks this often how far all the watched runs have got. */
export const POLL_MS = 2000;

export type Watch = {
  readonly run: RunKey;
  readonly alarm: Alarm;
  /** Set once the client has left or the gateway is stopping. */
  closed: boolean;
  onMove(hear: () => void): void;
  onPoll(hear: (end: LogEnd | undefined) => void): void;
  onDelta(hear: (delta: DeltaSignal) => void): void;
  onEnd(hear: (end: EndSignal) => void): void;
  close(): void;
};

/** The requests that stay open to hear from a run. */
export class Watches {
  readonly #runtime: Runtime;
  readonly #moves: Moves;
  readonly #occupancy = new Occupancy("waits and streams");
  readonly #open = new Set<Watch>();
  readonly #polled = new Map<Watch, Parameters<Watch["onPoll"]>[0]>();
  readonly #polling: Subscription;
  readonly #stop = new AbortController();
  readonly stopping: AbortSignal = this.#stop.signal;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
    this.#moves = new Moves(runtime.bus);
    const warn = (err: unknown) => runtime.logger.warn({ err }, "Could not poll the watched runs");
    this.#polling = repeat(runtime.clock, POLL_MS, () => this.#poll().catch(warn));
  }

  async #poll(): Promise<void> {
    const polled = [...this.#polled];
    const ends =
      polled.length > 0 ? await this.#runtime.store.log.endsOf(polled.map(([{ run }]) => run)) : [];
    for (const [index, [, hear]] of polled.entries()) hear(ends[index]);
  }

  /** Open it and listen before reading the run: then whatever the read misses, a signal tells. */
  open(caller: Caller, run: RunKey, clientLeft: AbortSignal): Watch {
    const { bus, clock } = this.#runtime;
    const held = [this.#occupancy.enter(caller.id, caller.limits.openWatches)];
    const hold = (release: () => void) => (watch.closed ? release() : void held.push(release));
    const watch: Watch = {
      run,
      alarm: new Alarm(clock),
      closed: false,
      onMove: (hear) => hold(this.#moves.follow(run, hear)),
      onPoll: (hear) => {
        this.#polled.set(watch, hear);
        hold(() => this.#polled.delete(watch));
      },
      onDelta: (hear) => hold(bus.listen(deltaTopic(run), (delta) => hear(delta as DeltaSignal))),
      onEnd: (hear) => hold(bus.listen(endTopic(run), (end) => hear(end as EndSignal))),
      close: () => {
        if (!this.#open.delete(watch)) return;
        watch.closed = true;
        for (const release of held) release();
        watch.alarm.ring();
      },
    };
    this.#open.add(watch);
    if (this.stopping.aborted || clientLeft.aborted) watch.close();
    else clientLeft.addEventListener("abort", () => watch.close());
    return watch;
  }

  /** Waits answer with the run as it is, and streams end. Their clients go on at another gateway. */
  stop(): void {
    void this.#polling.stop();
    this.#stop.abort();
    for (const watch of this.#open) watch.close();
  }
}
