// npm run bench [name…]. Each measure gets a new stack. Run it on an idle machine.
// With --size 0.1, the measures of waiting take a tenth as many runs.
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { checkout, disks } from "./measures/checkouts.mjs";
import { executors } from "./measures/executors.mjs";
import { files } from "./measures/files.mjs";
import { outage, queue } from "./measures/models.mjs";
import { plans } from "./measures/plans.mjs";
import { proof } from "./measures/proof.mjs";
import { scale } from "./measures/scale.mjs";
import { scans } from "./measures/scans.mjs";
import { search } from "./measures/search.mjs";
import { resume, start } from "./measures/start.mjs";
import { steps, storage } from "./measures/steps.mjs";
import { sleeping, timers } from "./measures/timers.mjs";
import { turns } from "./measures/turns.mjs";
import { usage } from "./measures/usage.mjs";
import { crowd, reads, rebuild, streams } from "./measures/waiting.mjs";
import { withStack } from "./stack.mjs";

const MEASURES = new Map(
  Object.entries({
    steps,
    storage,
    turns,
    executors,
    plans,
    start,
    resume,
    search,
    usage,
    scale,
    proof,
    scans,
    checkout,
    disks,
    files,
    sleeping,
    timers,
    queue,
    outage,
    streams,
    reads,
    rebuild,
    crowd,
  }),
);
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { size: { type: "string", default: "1" } },
});
const sized = (count) => Math.ceil(count * Number(values.size));
const names = positionals.length > 0 ? positionals : [...MEASURES.keys()];

if (!names.every((name) => MEASURES.has(name))) {
  console.error(`Name some of: ${[...MEASURES.keys()].join(", ")}.`);
  process.exit(2);
}

function report(figure, value) {
  console.log(
    `  ${figure}:`,
    typeof value === "number" ? Number(value.toPrecision(3)) : JSON.stringify(value),
  );
}

console.log(`Node ${process.versions.node}, ${cpus().length} × ${cpus()[0]?.model}`);
for (const name of names) {
  console.log(name);
  await withStack((stack) => MEASURES.get(name)(stack, report, sized));
}
