/** Slots that several mailboxes share, first come, first served. */
export class Slots {
  #free: number;
  readonly #waiting: (() => void)[] = [];

  constructor(count: number) {
    this.#free = count;
  }

  get hasRoom(): boolean {
    return this.#free > 0;
  }

  async use(job: () => Promise<void>): Promise<void> {
    if (--this.#free < 0) await new Promise<void>((resolve) => this.#waiting.push(resolve));
    try {
      await job();
    } finally {
      this.#free += 1;
      this.#waiting.shift()?.();
    }
  }
}
