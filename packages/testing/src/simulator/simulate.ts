import type { RunEvent } from "#contracts";
import type { Runtime } from "#runtime";
import { audit } from "./audit.ts";
import { Cluster, type Surroundings } from "./cluster.ts";
import { watchConversations } from "./conversations.ts";
import type { Faults } from "./faults.ts";
import { Outside } from "./outside.ts";
import { People } from "./people.ts";
import { SimulatedSchedule } from "./schedules.ts";
import { Upgrade } from "./upgrade.ts";
import { addWaits, sendSignals } from "./waits.ts";
import { SimulatedWebhook } from "./webhooks.ts";
import { Witness } from "./witness.ts";
import { drawWorkload } from "./workload.ts";
import { World } from "./world.ts";

export type Simulation = {
  seed: number;
  /** Empty when every promise was kept. */
  failures: string[];
  histories: RunEvent[][];
  faults: Faults["struck"];
  effects: number;
};

export type SimulationOptions = Partial<Pick<Surroundings, "tamper" | "workload">> & {
  /** No faults at all. */
  calm?: boolean;
  /** A schedule and a webhook, for certain. Else some of the seeds that draw their own workload have them. */
  triggers?: boolean;
  /** Sets up faults of its own, for a test of one situation. */
  direct?: (stage: Surroundings & { cluster: Cluster }) => void;
  trace?: (line: string) => void;
};

/** Simulated time. The longest workload needs a fraction of it. */
const TIME_TO_END_MS = 600_000;

/** Runs the real services through one seed's workload and faults, then heals the faults and lets every run end. */
export async function simulate(seed: number, options: SimulationOptions = {}): Promise<Simulation> {
  const { trace, workload, calm } = options;
  const world = new World(seed, trace);
  const { clock, random, faults, failures } = world;
  if (calm) faults.heal();
  const outside = new Outside(world);
  const witness = new Witness(world);
  const hasTriggers = options.triggers ?? (!workload && random.chance(0.2));
  const triggers = hasTriggers
    ? [new SimulatedSchedule(world, witness), new SimulatedWebhook(world, witness)]
    : [];
  const upgrade =
    !workload && !hasTriggers && faults.strikes("upgrade") ? await Upgrade.begin(world, witness) : undefined;
  function tamper(runtime: Runtime) {
    upgrade?.install(runtime);
    options.tamper?.(runtime);
  }
  const around = { world, outside, witness, triggers, workload: workload ?? drawWorkload(random), tamper };
  const hasWaits = !workload && !upgrade && random.chance(0.5);
  if (hasWaits) addWaits(around.workload, random);
  watchConversations(around);
  const cluster = new Cluster(around);
  if (upgrade) clock.after(random.int(0, 30_000), () => upgrade.finish(cluster));
  options.direct?.({ ...around, cluster });
  const people = new People(around, cluster);
  if (hasWaits) sendSignals(around, people);

  // A frozen worker may yet wake and act, so the end waits for it too.
  const isOver = () =>
    people.waiting === 0 &&
    triggers.every(({ isSettled }) => isSettled) &&
    witness.unfinished.size === 0 &&
    !cluster.instances.some(({ process }) => process.isFrozen) &&
    outside.inTransit === 0;
  await clock.runUntil(isOver, random.int(5_000, 90_000));
  faults.heal();
  world.trace?.("the faults end");
  do await clock.pass(100);
  while (!isOver() && (await clock.runUntil(isOver, TIME_TO_END_MS)));

  failures.push(...(await audit(around, cluster, people.promised)));
  failures.push(...triggers.flatMap((trigger) => trigger.audit()));
  return {
    seed,
    failures,
    histories: [...witness.histories.values()],
    faults: faults.struck,
    effects: outside.ledger.size,
  };
}

export function describeFailure({ seed, failures }: Pick<Simulation, "seed" | "failures">): string {
  const lines = failures.slice(0, 5).map((failure) => `  ${failure.trim()}`);
  return [`Seed ${seed} fails. See its story with: npm run simulate -- --seed ${seed}`, ...lines].join("\n");
}
