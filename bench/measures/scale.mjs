import { setTimeout as sleep } from "node:timers/promises";
import { withStack } from "../stack.mjs";
import { inParallel, medianOf, stepsPerSecond, warmUp } from "../timing.mjs";

const WAITING = "select count(*) from surety.runs where needs_answer";
const EVENTS = "select sum(seq) from surety.runs";

/** Fills the store through the HTTP API, and watches memory meanwhile. It takes several minutes. */
export async function scale(stack, report) {
  await inParallel(64, 10_000, () => stack.client.submit({ request: "read 0 gate" }));
  while ((await stack.ask(WAITING)) < 10_000) await sleep(500);
  report("MB resident with 10,000 runs waiting", stack.memory());

  for (let steps = 50_000; (await stack.ask(EVENTS)) < 1_000_000; steps += 50_000) {
    await stepsPerSecond(stack, {}, 5000);
    report(`MB resident after ${steps} more steps`, stack.memory());
  }
  const ratio = await withStack((empty) => againstEmpty(stack, empty));
  report("throughput with a million events and those runs waiting, against a nearly empty store", ratio);
}

/** The two are equally warm, and take turns so that a drift in the machine's speed meets both. */
async function againstEmpty(full, empty) {
  await full.stop();
  await full.start();
  for (const stack of [full, empty]) await warmUp(stack);
  return medianOf(9, async () => (await stepsPerSecond(full)) / (await stepsPerSecond(empty)));
}
