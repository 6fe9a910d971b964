import type { Clock } from "#runtime";

type Timer = { at: number; callback: () => void; handle?: NodeJS.Timeout };

/** Runs as the real clock does, and can also jump ahead. */
export class SkippingClock implements Clock {
  #aheadMs = 0;
  readonly #timers = new Set<Timer>();

  now(): number {
    return Date.now() + this.#aheadMs;
  }

  after(ms: number, callback: () => void): () => void {
    const timer = { at: this.now() + ms, callback };
    this.#timers.add(timer);
    this.#set(timer);
    return () => this.#clear(timer);
  }

  jumpTo(time: number): void {
    this.#aheadMs += Math.max(0, time - this.now());
    for (const timer of this.#timers) this.#set(timer);
  }

  #set(timer: Timer): void {
    clearTimeout(timer.handle);
    const fire = () => {
      this.#clear(timer);
      timer.callback();
    };
    timer.handle = setTimeout(fire, Math.max(0, timer.at - this.now()));
  }

  #clear(timer: Timer): void {
    clearTimeout(timer.handle);
    this.#timers.delete(timer);
  }
}
