// npm run bench [name…]. Each measure gets a new stack. Run it on an idle machine.
import { cpus } from "node:os";
import { executors } from "./measures/executors.mjs";
import { plans } from "./measures/plans.mjs";
import { scale } from "./measures/scale.mjs";
import { resume, start } from "./measures/start.mjs";
import { steps, storage } from "./measures/steps.mjs";
import { turns } from "./measures/turns.mjs";
import { withStack } from "./stack.mjs";

const MEASURES = new Map(Object.entries({ steps, storage, turns, executors, plans, start, resume, scale }));
const names = process.argv.length > 2 ? process.argv.slice(2) : [...MEASURES.keys()];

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
  await withStack((stack) => MEASURES.get(name)(stack, report));
}
