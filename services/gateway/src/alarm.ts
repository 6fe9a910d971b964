import type { Clock } from "#runtime";

/** A sleep that can be cut short. A ring while nobody sleeps cuts the next one short, so none is missed. */
export class Alarm {
  readonly #clock: Clock;
  #rung = false;
  #wake: (() => void) | undefined;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  ring(): void {
    this.#rung = true;
    this.#wake?.();
  }

  async sleep(ms: number): Promise<void> {
    if (!this.#rung) {
      let cancel = () => {};
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
        cancel = this.#clock.after(ms, resolve);
      });
      cancel();
    }
    this.#rung = false;
  }
}
