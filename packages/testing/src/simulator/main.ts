import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import { parseArgs } from "node:util";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import { describeFailure, simulate } from "./simulate.ts";

/* `npm run simulate`: many seeds on all cores, or with --seed the whole story of one. */

type Share = { from: number; to: number; step: number };
type Report = { seed: number; failures: string[]; counts: Record<string, number> };

const USAGE = "Usage: npm run simulate -- [--seeds 100000] [--from 1] [--jobs N], or --seed N to trace one.";
const PROGRESS_EVERY = 5_000;
/** Large enough that a seed's objects are collected without reaching the old generation. */
const resourceLimits = { maxYoungGenerationSizeMb: 192 };

async function work({ from, to, step }: Share): Promise<void> {
  for (let seed = from; seed <= to; seed += step) {
    const { failures, histories, faults, effects } = await simulate(seed);
    const counts = {
      seeds: 1,
      runs: histories.length,
      events: histories.flat().length,
      effects,
      faults: Object.values(faults).reduce((sum, count) => sum + count, 0),
      failed: failures.length > 0 ? 1 : 0,
    };
    parentPort?.postMessage({ seed, failures, counts } satisfies Report);
    await setImmediate();
  }
}

function search(from: number, seeds: number, jobs: number): void {
  const totals: Report["counts"] = {};
  function take(report: Report): void {
    for (const [name, count] of Object.entries(report.counts)) totals[name] = (totals[name] ?? 0) + count;
    if (report.failures.length > 0) {
      console.log(describeFailure(report));
      process.exitCode = 1;
    }
    if (totals.seeds !== seeds && (totals.seeds ?? 0) % PROGRESS_EVERY !== 0) return;
    const figures = Object.entries(totals).map(([name, total]) => `${total.toLocaleString("en")} ${name}`);
    console.log(`${figures.join(", ")}, in ${Math.round(process.uptime())} s`);
  }
  for (let job = 0; job < jobs; job++) {
    const share: Share = { from: from + job, to: from + seeds - 1, step: jobs };
    new Worker(new URL(import.meta.url), { workerData: share, resourceLimits }).on("message", take);
  }
}

async function tell(seed: number): Promise<void> {
  const simulation = await simulate(seed, { trace: console.log });
  console.log(simulation.failures.length > 0 ? describeFailure(simulation) : `Seed ${seed} passes.`);
  process.exitCode = simulation.failures.length > 0 ? 1 : 0;
}

function readOptions(): Partial<Record<string, number>> {
  const number = { type: "string" } as const;
  try {
    const { values } = parseArgs({ options: { seed: number, seeds: number, from: number, jobs: number } });
    if (Object.values(values).every((value) => /^[1-9]\d{0,8}$/.test(value)))
      return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, Number(value)]));
  } catch {
    // An unknown option gets the same answer as a value that is no number.
  }
  console.error(USAGE);
  process.exit(2);
}

if (isMainThread) {
  const { seed, from = 1, seeds = 100_000, jobs = availableParallelism() } = readOptions();
  if (seed === undefined) search(from, seeds, jobs);
  else await tell(seed);
} else {
  await work(workerData);
}
