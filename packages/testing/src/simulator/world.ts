import { memoryBus, memoryStore } from "#adapters";
import { type Format, NEWEST_FORMAT } from "#contracts";
import type { Bus, Store } from "#runtime";
import { VirtualClock } from "./clock.ts";
import { Faults } from "./faults.ts";
import { Random } from "./random.ts";

/** What outlives a crash: the clock, the store, the bus and the failures found so far. */
export class World {
  readonly clock = new VirtualClock();
  readonly store: Store = memoryStore(this.clock, () => this.format);
  readonly bus: Bus = memoryBus(this.clock);
  readonly random: Random;
  readonly faults: Faults;
  readonly failures: string[] = [];
  /** Writes a line of the simulation's story, if anybody asked for it. */
  readonly trace: ((line: string) => void) | undefined;
  format: Format = NEWEST_FORMAT;
  storeIsDownUntil = 0;
  providerIsDownUntil = 0;
  #ids = 0;

  constructor(seed: number, print?: (line: string) => void) {
    this.random = new Random(seed);
    this.faults = new Faults(this.random);
    const start = this.clock.now();
    this.trace =
      print && ((line) => print(`${((this.clock.now() - start) / 1000).toFixed(3).padStart(8)} ${line}`));
  }

  readonly newId = (): string => String(++this.#ids).padStart(26, "0");

  fail(message: string): void {
    this.trace?.(`FAILURE ${message}`);
    this.failures.push(message);
  }
}
