import { setTimeout as sleep } from "node:timers/promises";
import { cpuMsPerStep } from "../cpu.mjs";
import { withStack } from "../stack.mjs";
import { inParallel } from "../timing.mjs";

const ASLEEP = "select count(*) from surety.runs where status = 'waiting'";
const FINISHED = "select count(*) from surety.runs where finished";
const IDLE_SECONDS = 20;

const nap = (seconds) => ({ request: "Sleep.", plan: { tasks: [{ id: "nap", kind: "sleep", seconds }] } });

/** Two stacks take the same number of runs. On one they end, and on the other they sleep for a day. */
export async function sleeping(stack, report, sized) {
  const count = sized(100_000);
  async function idleAfter(stack, seconds, settled) {
    await inParallel(64, count, () => stack.client.submit(nap(seconds)));
    await stack.until(settled, count);
    await stack.until("select (count(*) = 0)::int from surety.runs where unpublished", 1);
    // Left to itself, this would run during the measurement.
    await stack.ask("vacuum analyze");
    const used = await idleLoad(stack);
    await stack.stop();
    await stack.start();
    return { used, restarted: await idleLoad(stack) };
  }
  const asleep = await idleAfter(stack, 86_400, ASLEEP);
  await stack.stop();
  const { ended, empty } = await withStack(async (other) => ({
    empty: await idleLoad(other),
    ended: await idleAfter(other, 0.001, FINISHED),
  }));
  report(`idle with ${count} runs asleep`, asleep.used);
  report("idle after as many runs that ended", ended.used);
  report(`idle with ${count} runs asleep, after a restart`, asleep.restarted);
  report("idle and empty", empty);
}

async function idleLoad(stack) {
  const before = await stack.transactions();
  const began = performance.now();
  const { postgres } = await cpuMsPerStep(stack, IDLE_SECONDS, () => sleep(IDLE_SECONDS * 1000));
  const transactions = (await stack.transactions()) - before;
  return {
    transactionsASecond: Math.round((transactions * 1000) / (performance.now() - began)),
    postgresCpuMsASecond: postgres,
    servicesMB: Object.values(stack.memory()).reduce((sum, mb) => sum + mb),
  };
}

/** From the time that a wait was to end until the event that ends it. */
const LATENESS = `
  select percentile_disc(0.99) within group (order by ended.at - (started.data ->> 'until')::float8)
  from surety.events started join surety.events ended on ended.run = started.run and ended.type = 'tool.finished'
  where started.type = 'wait.started'`;
const LAST_START = "select max(at) from surety.events where type = 'timer.fired'";
const STARTS = "select count(*) from surety.events where type = 'timer.fired'";

export async function timers(stack, report, sized) {
  const spread = sized(2_000);
  for (let count = 0; count < spread; count++) {
    await Promise.all([stack.client.submit(nap(2 + Math.random() * 3)), sleep(25)]);
  }
  await stack.until(FINISHED, spread);
  report(`ms that a timer is late, at the 99th percentile of ${spread}`, await stack.ask(LATENESS));

  const crowd = sized(5_000);
  const startAt = Date.now() + 3_000 + crowd * 5;
  await inParallel(64, crowd, () => stack.client.submit({ request: "read 0", startAt }));
  if (Date.now() >= startAt) throw new Error("The runs were not all accepted before their start.");
  await stack.until(FINISHED, spread + crowd);
  report(`timers that fired, of ${crowd} due at once`, await stack.ask(STARTS));
  report("ms until the last of them", (await stack.ask(LAST_START)) - startAt);
}
