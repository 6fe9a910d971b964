import { parseArgs } from "node:util";
import { chaos } from "./chaos.ts";

/* `npm run chaos`. A round is one fault of each kind. `--fleet` needs root, `pgbouncer` and `weed`. */

const number = (value) => ({ type: "string", default: String(value) }) as const;
const { values } = parseArgs({
  options: { runs: number(1_000), rounds: number(14), seed: number(1), fleet: { type: "boolean" } },
});
const [runs, rounds, seed] = [values.runs, values.rounds, values.seed].map(Number);
if (![runs, rounds, seed].every((value) => Number.isInteger(value) && value > 0)) {
  console.error("Usage: npm run chaos -- [--runs 1000] [--rounds 14] [--seed 1] [--fleet]");
  process.exit(2);
}

const say = (line) => console.log(`${process.uptime().toFixed(0).padStart(5)} s  ${line}`);
const services = [
  "gateway",
  "planner",
  "planner",
  "scheduler",
  "scheduler",
  "executor",
  "executor",
  "finalizer",
];
const { problems, tally } = await chaos({
  services,
  runs,
  rounds,
  seed,
  fleet: values.fleet,
  gapMs: 3_000,
  say,
});
for (const problem of problems) console.log(problem);
say(
  Object.entries({ ...tally, problems: problems.length })
    .map(([name, count]) => `${String(count)} ${name}`)
    .join(", "),
);
process.exit(problems.length > 0 ? 1 : 0);
