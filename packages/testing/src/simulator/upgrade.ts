import { NEWEST_FORMAT, type StoredEvent } from "#contracts";
import { formatOne, type Runtime } from "#runtime";
import { REDUCER_VERSION } from "#state";
import { type Cluster, drain } from "./cluster.ts";
import type { Witness } from "./witness.ts";
import type { World } from "./world.ts";

const POLL_MS = 500;

/**
 * A rolling upgrade. The database begins in format 1, and each process that starts may be of the older release,
 * which goes back as often as forward. Then the older ones are drained, and the format is raised under the rest.
 * An older process is today's code with another reducer version, held to the first release's schemas.
 */
export class Upgrade {
  readonly #world: World;
  readonly #older = new Set<Runtime>();
  #isEnding = false;

  private constructor(world: World) {
    this.#world = world;
  }

  /** Call it before any process starts. */
  static async begin(world: World, witness: Witness): Promise<Upgrade> {
    const misfit = await formatOne();
    world.format = 1;
    witness.onEvent(({ type, version, data }: StoredEvent) => {
      const part = world.format === 1 ? misfit(`${type}@${version}`, data) : undefined;
      if (part !== undefined) world.fail(`Format: ${type}${part} is stored before the upgrade is finished.`);
    });
    return new Upgrade(world);
  }

  /** Gives a process that is about to start its release. */
  install(runtime: Runtime): void {
    if (this.#isEnding || this.#world.random.chance(0.5)) return;
    this.#older.add(runtime);
    const { log } = runtime.store;
    const { bus } = runtime;
    const [resume, saveSnapshot] = [log.resume.bind(log), log.saveSnapshot.bind(log)];
    log.resume = (run, version) => resume(run, swapped(version));
    log.saveSnapshot = (run, snapshot) =>
      saveSnapshot(run, { ...snapshot, reducerVersion: swapped(snapshot.reducerVersion) });
    // The first release takes no message straight from another process, and sends none.
    const post = bus.post.bind(bus);
    bus.post = (mailbox, message) => post(mailbox, message);
    bus.receive = () => async () => {};
  }

  /** What an operator does: replaces the older processes, and tries `migrate --finish` until it is not refused. */
  finish(cluster: Cluster): void {
    this.#isEnding = true;
    const older = cluster.living().filter(({ runtime }) => this.#older.has(runtime));
    for (const instance of older) void drain(instance);
    if (older.length > 0) {
      this.#world.clock.after(POLL_MS, () => this.finish(cluster));
    } else {
      this.#world.format = NEWEST_FORMAT;
      this.#world.trace?.("the upgrade is finished");
    }
  }
}

/** Each release takes its own snapshots for current, and the other's for foreign. */
const swapped = (version: number) => (version === REDUCER_VERSION ? REDUCER_VERSION - 1 : REDUCER_VERSION);
