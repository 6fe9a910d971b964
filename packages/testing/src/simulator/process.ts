import { type Clock, sleep } from "#runtime";
import type { World } from "./world.ts";

const MAX_SKEW_MS = 200;

/** The weight of the points between an intent and its result, which are few among all the commits and posts. */
export const NEAR_AN_EFFECT = 12;

/**
 * Every answer from outside reaches a simulated process through one of its timers. So a frozen process is
 * one whose timers are held back, and a dead one is one whose timers never fire.
 */
export class Process implements Clock {
  readonly name: string;
  readonly world: World;
  /** Something has happened to it for which others may take it for dead. */
  mayLookDead = false;
  #isDead = false;
  #frozenUntil = 0;
  #blockedUntil = 0;
  #cutOffUntil = 0;
  readonly #skewMs: number;
  readonly #endListeners = new Set<() => void>();

  constructor(world: World, name: string) {
    this.world = world;
    this.name = name;
    this.#skewMs = world.random.int(-MAX_SKEW_MS, MAX_SKEW_MS);
  }

  now(): number {
    return this.world.clock.now() + this.#skewMs;
  }

  after(ms: number, callback: () => void): () => void {
    const { clock } = this.world;
    const fire = () => {
      if (this.#isDead) return;
      if (this.isFrozen) cancel = clock.after(this.#wakesAt - clock.now(), fire);
      else callback();
    };
    let cancel = clock.after(ms, fire);
    return () => cancel();
  }

  get isDead(): boolean {
    return this.#isDead;
  }

  get isFrozen(): boolean {
    return !this.#isDead && this.world.clock.now() < this.#wakesAt;
  }

  /** Its event loop stands still, and its other threads run. */
  get isOnlyBlocked(): boolean {
    return this.isFrozen && this.world.clock.now() >= this.#frozenUntil;
  }

  get #wakesAt(): number {
    return Math.max(this.#frozenUntil, this.#blockedUntil);
  }

  get reachesStore(): boolean {
    return this.world.clock.now() >= Math.max(this.#cutOffUntil, this.world.storeIsDownUntil);
  }

  /** Resolves when the process runs: now, after its freeze, or never. */
  async awake(): Promise<void> {
    if (this.#isDead || this.isFrozen) await sleep(this, 0);
  }

  /** A point at which the process may crash or freeze. */
  faultPoint(point: string, weight = 1): void {
    if (this.#isDead) return;
    if (this.world.faults.strikes("crash", weight)) this.end(`crashes ${point}`);
    else if (this.world.faults.strikes("freeze", weight)) this.freeze(point);
  }

  /** Some freezes are shorter than a lease, and some outlast an attempt's timeout. */
  freeze(point: string, ms = this.world.random.int(100, 16_000)): void {
    this.#frozenUntil = Math.max(this.#frozenUntil, this.world.clock.now() + ms);
    this.#noteFault(`freezes ${point}, for ${ms} ms`);
  }

  /** Users' code keeps the event loop to itself. That is no reason to take the process for dead. */
  block(ms = this.world.random.int(100, 16_000)): void {
    if (this.isFrozen) return;
    this.#blockedUntil = this.world.clock.now() + ms;
    this.world.trace?.(`${this.name} is blocked for ${ms} ms`);
  }

  cutOff(ms: number): void {
    this.#cutOffUntil = this.world.clock.now() + ms;
    this.#noteFault(`loses the store for ${ms} ms`);
  }

  end(how: string, { isOrderly = false } = {}): void {
    if (this.#isDead) return;
    this.#isDead = true;
    if (isOrderly) this.world.trace?.(`${this.name} ${how}`);
    else this.#noteFault(how);
    for (const listener of this.#endListeners) listener();
  }

  /** Returns the function that cancels it. */
  onEnd(listener: () => void): () => void {
    this.#endListeners.add(listener);
    return () => this.#endListeners.delete(listener);
  }

  #noteFault(what: string): void {
    this.mayLookDead = true;
    this.world.trace?.(`${this.name} ${what}`);
  }
}
