import type { RunKey } from "#contracts";
import { type DeltaSignal, deltaTopic, type EndSignal, endTopic, type Runtime } from "#runtime";
import { Alarm } from "../alarm.ts";
import type { Caller } from "../http/callers.ts";
import { Occupancy } from "../http/limits.ts";
import { Moves } from "./moves.ts";

/** Signals can be lost, so whoever watches a run also looks at the log this often. */
export const POLL_MS = 2000;

export type Watch = {
  readonly run: RunKey;
  readonly alarm: Alarm;
  /** Set once the client has left or the gateway is stopping. */
  closed: boolean;
  onMove(hear: () => void): void;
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
  readonly #stop = new AbortController();
  readonly stopping: AbortSignal = this.#stop.signal;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
    this.#moves = new Moves(runtime.bus);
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
    this.#stop.abort();
    for (const watch of this.#open) watch.close();
  }
}
