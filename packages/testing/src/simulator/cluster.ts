import { pino } from "pino";
import { startExecutor } from "#executor";
import { startFinalizer } from "#finalizer";
import { startPlanner } from "#planner";
import { createRuntime, type Runtime, type Subscription } from "#runtime";
import { startScheduler } from "#scheduler";
import { loaderOf } from "./agents.ts";
import { busOf } from "./bus.ts";
import { modelOf } from "./model.ts";
import type { Outside } from "./outside.ts";
import { Process } from "./process.ts";
import { storeOf } from "./store.ts";
import { EMPTY_FOLDERS, toolsOf } from "./tools.ts";
import type { Witness } from "./witness.ts";
import type { Workload } from "./workload.ts";
import type { World } from "./world.ts";

/** Something that a gateway works on by itself, with the promises that go with it. */
export type Trigger = {
  start(process: Process, runtime: Runtime): Subscription;
  readonly isSettled: boolean;
  audit(): string[];
};

/** A gateway runs only the triggers' loops: people call its commands. */
async function startGateway(runtime: Runtime, own: { process: Process; triggers?: Trigger[] }) {
  const loops = own.triggers?.map((trigger) => trigger.start(own.process, runtime)) ?? [];
  return { stop: () => Promise.all(loops.map((loop) => loop.stop())).then(() => {}) };
}

const SERVICES = {
  gateway: startGateway,
  planner: startPlanner,
  scheduler: startScheduler,
  executor: startExecutor,
  finalizer: startFinalizer,
};
type Service = keyof typeof SERVICES;

export type Instance = { service: Service; process: Process; runtime: Runtime; running?: Subscription };

export type Surroundings = {
  world: World;
  workload: Workload;
  outside: Outside;
  witness: Witness;
  triggers?: Trigger[];
  /** Changes each runtime before its service starts, to show that the simulation notices. */
  tamper?: (runtime: Runtime) => void;
};

/** One or two instances of each real service, and a supervisor that replaces those that end. */
export class Cluster {
  /** Every instance that was ever started. */
  readonly instances: Instance[] = [];
  readonly #around: Surroundings;
  readonly #logger;

  constructor(around: Surroundings) {
    this.#around = around;
    const { world } = around;
    const { instances } = around.workload;
    this.#logger = pino(
      { level: "error", base: null, timestamp: false },
      { write: (line) => world.fail(`Logged: ${line}`) },
    );
    for (const service of Object.keys(SERVICES) as Service[])
      world.random.list(instances ?? 1, instances ?? 2, () => this.#start(service));
    world.clock.after(1_000, () => this.#injectFaults());
  }

  living(service?: Service): Instance[] {
    return this.instances.filter(
      (instance) => !instance.process.isDead && instance.service === (service ?? instance.service),
    );
  }

  #start(service: Service): void {
    const { world, workload, outside, witness, tamper } = this.#around;
    const process = new Process(world, `${service}-${this.instances.length + 1}`);
    const runtime = createRuntime({
      store: storeOf(process, (commit) => witness.committed(commit, process.name)),
      bus: busOf(process, (message) => witness.posted(message)),
      loader: loaderOf(
        modelOf(process, workload.scripts, workload.modelLimits),
        toolsOf(process, outside, (context) => witness.edited(context)),
        workload.agent,
      ),
      clock: process,
      newId: world.newId,
      logger: this.#logger,
    });
    tamper?.(runtime);
    const instance: Instance = { service, process, runtime };
    this.instances.push(instance);
    process.onEnd(() => world.clock.after(world.random.int(0, 2_000), () => this.#start(service)));

    const options = {
      slots: workload.slots ?? world.random.pick([2, 64]),
      workspaces: workload.workspaces,
      folders: EMPTY_FOLDERS,
      process,
      triggers: this.#around.triggers,
    };
    SERVICES[service](runtime, options).then(
      (running) => (instance.running = running),
      (error: unknown) => world.fail(`${process.name} could not start: ${String(error)}`),
    );
  }

  /** The faults that come from outside a process, at a moment of their own. */
  #injectFaults(): void {
    const { clock, random, faults, trace } = this.#around.world;
    const strike = (harm: (victim: Instance) => void) =>
      clock.after(random.int(0, 999), () => this.living().length > 0 && harm(random.pick(this.living())));
    if (faults.strikes("kill")) strike(({ process }) => process.end("is killed"));
    if (faults.strikes("pause")) strike(({ process }) => process.freeze("on a signal"));
    if (faults.strikes("block")) strike(({ process }) => process.block());
    if (faults.strikes("partition")) strike(({ process }) => process.cutOff(random.int(100, 12_000)));
    if (faults.strikes("drain")) strike((victim) => void drain(victim));
    if (faults.strikes("outage")) {
      const ms = random.int(100, 10_000);
      this.#around.world.storeIsDownUntil = clock.now() + ms;
      trace?.(`the store is down for ${ms} ms`);
    }
    if (faults.strikes("providerOutage")) {
      const ms = random.int(100, 20_000);
      this.#around.world.providerIsDownUntil = clock.now() + ms;
      trace?.(`the model's provider is down for ${ms} ms`);
    }
    clock.after(1_000, () => this.#injectFaults());
  }
}

/** What a service does on SIGTERM. */
export async function drain(instance: Instance): Promise<void> {
  const { process, running } = instance;
  if (!running) return;
  instance.running = undefined;
  process.world.trace?.(`${process.name} drains`);
  await process.awake();
  await running.stop();
  process.end("has drained", { isOrderly: true });
}
