import { setTimeout as sleep } from "node:timers/promises";
import { inParallel, warmUp } from "../timing.mjs";

/** Transactions a second, over 15 s. The counts are published late, so both ends wait alike. */
async function transactionRate(stack) {
  const before = await stack.transactions();
  await sleep(4_000);
  return ((await stack.transactions()) - before) / 15;
}

/** Each stream follows a run of its own that waits for an approval, with a browser token of its own. */
export async function streams(stack, report, sized) {
  const count = sized(1_000);
  const idle = await transactionRate(stack);
  const leave = new AbortController();
  await inParallel(16, count, async () => {
    const { runId } = await stack.client.submit({ request: "read 0 gate" });
    const { token } = await stack.client.tokens.create(runId);
    const headers = { authorization: `Bearer ${token}`, accept: "text/event-stream" };
    const response = await fetch(`${stack.url}/v1/runs/${runId}/events`, { headers, signal: leave.signal });
    if (!response.ok) throw new Error(`A stream was refused: ${await response.text()}`);
    response.body.pipeTo(new WritableStream()).catch(() => {});
  });
  await stack.until("select count(*) from surety.runs where needs_answer", count);
  report("idle transactions a second", idle);
  report(`with ${count} silent streams, against that`, (await transactionRate(stack)) / idle);
  leave.abort();
}

async function addPlanners(stack, count) {
  for (let added = 0; added < count; added++) stack.launch("serve", "planner");
  await stack.until("select count(*) from surety.workers where 'planner' = any(mailboxes)", 1 + count);
  await sleep(1_000);
}

const READS =
  "select coalesce(sum(calls), 0) from pg_stat_statements where query like '%caused_by%from events%where run = (%'";

/** Reads of a run's events by any service. Even a run that is always at hand takes about three. */
export async function reads(stack, report) {
  await stack.ask("alter system set shared_preload_libraries = pg_stat_statements");
  await stack.stop();
  await stack.start();
  await stack.ask("create extension pg_stat_statements");
  async function readsFor(runs, input) {
    const before = await stack.ask(READS);
    await inParallel(runs, runs, () => stack.run(input));
    return (await stack.ask(READS)) - before;
  }
  report("reads for 100 runs of one step", await readsFor(100, { steps: 1 }));
  report("the same on a model that takes 5 s", await readsFor(100, { steps: 1, agentId: "slowest" }));
  report("reads for 160 runs of 40 steps at once", await readsFor(160, { steps: 40 }));
  report("the planner's MB then", stack.memory().planner);

  report("reads for 10 runs of 20 steps, with one planner", await readsFor(10, { steps: 20 }));
  await addPlanners(stack, 2);
  report("with three", await readsFor(10, { steps: 20 }));
}

/** From a call's result to the claim of the next request, which takes in one hop, and against that request's size. */
export async function rebuild(stack, report) {
  await warmUp(stack);
  const { runId } = await stack.client.submit({ request: "read 920", agentId: "roomy" });
  await stack.client.wait(runId);
  const events = await stack.client.events(runId);
  const gaps = events.flatMap(({ type, at }, index) =>
    type === "model.requested" ? at - events[index - 1].at : [],
  );
  for (const step of [20, 300, 900]) {
    const ms = gaps.slice(step - 15, step + 15).reduce((sum, gap) => sum + gap) / 30;
    const kb = (await stack.client.request(runId, step)).length / 1000;
    report(
      `ms and KB at step ${step}`,
      [ms, kb].map((value) => Number(value.toPrecision(3))),
    );
  }
}

/** Runs of two requests that each take a minute, so that all are open at once, on four planners. */
export async function crowd(stack, report, sized) {
  const count = sized(10_000);
  await stack.stop();
  stack.env.SURETY_SLOTS = "2500";
  await stack.start();
  await addPlanners(stack, 3);
  const open = "select count(*) from surety.runs where workers <> '{}'";
  const ended = "select count(*) from surety.runs where head ->> 'outcome' = 'completed'";
  await inParallel(16, count, () => stack.client.submit({ request: "read 1", agentId: "endless" }));
  let most = 0;
  for (; (await stack.ask(ended)) < count; await sleep(2_000)) most = Math.max(most, await stack.ask(open));
  report("most runs with a request open", most);
  report(
    "requests that failed",
    await stack.ask("select count(*) from surety.events where type = 'model.failed'"),
  );
  report("peak MB", stack.peakMemory());
}
