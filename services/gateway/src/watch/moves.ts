import type { RunKey } from "#contracts";
import { type Bus, MOVED_TOPIC, nameOf } from "#runtime";

/** Hears which runs have new events. One signal names many runs, so it listens only while some run is followed. */
export class Moves {
  readonly #bus: Bus;
  readonly #followers = new Map<string, Set<() => void>>();
  #stopListening: (() => void) | undefined;

  constructor(bus: Bus) {
    this.#bus = bus;
  }

  /** Returns the function that stops following. */
  follow(run: RunKey, onMove: () => void): () => void {
    const name = nameOf(run);
    const followers = this.#followers.get(name) ?? new Set();
    this.#followers.set(name, followers.add(onMove));
    this.#stopListening ??= this.#bus.listen(MOVED_TOPIC, (names) => this.#tell(names as string[]));
    return () => {
      if (followers.delete(onMove) && followers.size === 0) this.#followers.delete(name);
      if (this.#followers.size > 0) return;
      this.#stopListening?.();
      this.#stopListening = undefined;
    };
  }

  #tell(names: string[]): void {
    for (const name of names) for (const onMove of this.#followers.get(name) ?? []) onMove();
  }
}
