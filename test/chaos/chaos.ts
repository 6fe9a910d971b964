import { setTimeout as sleep } from "node:timers/promises";
import { treeOf } from "../../packages/audit/src/index.ts";
import { checkTree } from "../../packages/state/src/index.ts";
import { untruths } from "../../packages/testing/src/simulator/audit.ts";
import { Random } from "../../packages/testing/src/simulator/random.ts";
import { wrongWaits } from "../../packages/testing/src/simulator/waits.ts";
import { auditRun } from "../support/audit.ts";
import { faultsOf } from "./faults.ts";
import { startRig } from "./rig.ts";
import { startTriggers } from "./triggers.ts";
import { ORDERS, script } from "./workload.ts";

/**
 * For some run to end, once every fault is mended. The sweep's longest pause is 30 s. All of them may take longer,
 * since one conversation's turns go one by one.
 */
const TIME_TO_END_MS = 180_000;

/** Submits `runs` runs while every kind of fault strikes `rounds` times, and then says which promises were broken. */
export async function chaos({ services, runs, rounds, gapMs, seed = 1, fleet = false, say = (_line) => {} }) {
  const rig = await startRig(services, script, fleet);
  const ending = new AbortController();
  try {
    const { client, ledger, complaints } = rig;
    const random = new Random(seed);
    const faults = faultsOf(rig, random);
    const schedule = Array.from({ length: rounds }, () => shuffled(Object.keys(faults), random)).flat();
    const approving = approveAll(client, ending.signal);
    const triggers = await startTriggers(rig);

    const submitted: Promise<string>[] = [];
    const mending: Promise<unknown>[] = [];
    for (const [index, kind] of schedule.entries()) {
      while (submitted.length < (runs * (index + 1)) / schedule.length) {
        submitted.push(submit(client, submitted.length, random.int(0, gapMs)));
      }
      const { mended } = await faults[kind]();
      mending.push(mended.catch((error) => complaints.push(`${kind} was not mended: ${error}`)));
      say(`Fault ${index + 1} of ${schedule.length}: ${kind}`);
      await sleep(gapMs);
    }
    await Promise.all(mending);
    const runIds = await Promise.all(submitted);
    say("Every fault is mended.");
    const scheduled = await triggers.stop();
    runIds.push(...scheduled);

    let signal = AbortSignal.timeout(TIME_TO_END_MS);
    const [problems, trees] = [[], []];
    for (const runId of runIds) {
      const isOver = await client
        .wait(runId, { signal })
        .catch(() => client.get(runId).then(({ result }) => result));
      if (!isOver) problems.push(await describeStuck(client, runId));
      else if (!signal.aborted) signal = AbortSignal.timeout(TIME_TO_END_MS);
    }
    ending.abort();
    await approving;
    say("Every run has had its time to end.");
    for (const runId of runIds) {
      trees.push(await treeOf(client, runId));
      problems.push(...(await auditRun(client, runId)), ...unexplained(trees.at(-1)));
    }

    const histories = trees.flat();
    problems.push(
      ...[...ledger.effects].flatMap(([name, times]) =>
        times > 1 ? `Repeated effect: ${name}, ${times} times.` : [],
      ),
      ...checkTree(histories).map((violation) => JSON.stringify(violation)),
      ...histories.flatMap((history) => [...untruths(ledger.effects, history), ...wrongWaits(history)]),
      ...(await triggers.audit(histories)),
      ...complaints,
    );
    return {
      problems,
      tally: {
        runs,
        faults: schedule.length,
        effects: ledger.effects.size,
        ticks: scheduled.length,
        deliveries: rig.receiver.received.length,
        ...(fleet && { objects: (await rig.s3.keys()).length }),
        ...tallyOf(trees),
      },
    };
  } finally {
    ending.abort();
    await rig.stop();
  }
}

function shuffled(items, random) {
  const ranks = new Map(items.map((item) => [item, random.next()]));
  return items.toSorted((a, b) => ranks.get(a) - ranks.get(b));
}

async function submit(client, index, inMs) {
  const { input, startInMs, cancelInMs, afterwards } = ORDERS[index % ORDERS.length];
  await sleep(inMs);
  const startAt = startInMs && Date.now() + startInMs;
  const { runId } = await client.submit({ ...input, startAt, runId: `run${index + 1}` });
  await afterwards?.(client, runId, inMs);
  if (cancelInMs) await sleep(cancelInMs).then(() => client.cancel(runId));
  return runId;
}

async function approveAll(client, signal) {
  const tooLate = (error) => (error.code === "not_open" ? undefined : Promise.reject(error));
  while (!signal.aborted) {
    const approvals = await client.approvals();
    await Promise.all(approvals.map(({ id }) => client.decide(id, { decision: "approve" }).catch(tooLate)));
    await sleep(300);
  }
}

const resultOf = ([root]) => root.find(({ type }) => type === "run.finished")?.data.result;

/** Every order completes when nothing goes wrong. A run that doesn't must have a call to blame, or a cancellation. */
function unexplained(tree) {
  const result = resultOf(tree);
  const isHit = ({ type, data }) =>
    type === "tool.finished" && ["unknown", "timeout", "interrupted"].includes(data.status);
  if (!result || ["completed", "cancelled"].includes(result.outcome) || tree.flat().some(isHit)) return [];
  return [
    `Run ${tree[0][0].runId} ended without cause: ${result.stopReason} ${JSON.stringify(result.unresolved)}`,
  ];
}

/** The age of its last event tells a run that is stuck from one that an overloaded machine has yet to finish. */
async function describeStuck(client, runId) {
  const events = await client.events(runId);
  const last = events.slice(-4).map(({ type, data }) => `${type} ${data.tool ?? data.reason ?? ""}`.trim());
  const seconds = Math.round((Date.now() - events.at(-1).at) / 1000);
  return `Stuck run: ${runId}, ${seconds} s after event ${events.length}: ${last.join(", ")}`;
}

function tallyOf(trees) {
  const events = trees.flat(2);
  const count = (type, holds = (_data) => true) =>
    events.filter((event) => event.type === type && holds(event.data)).length;
  const ended = (outcome) => [outcome, trees.filter((tree) => resultOf(tree)?.outcome === outcome).length];
  return {
    ...Object.fromEntries(["completed", "partial", "failed", "cancelled"].map(ended)),
    children: count("child.started"),
    signals: count("signal.delivered"),
    replans: count("plan.committed", ({ reason }) => reason),
    expired: count("attempt.expired"),
    reconciled: count("tool.finished", ({ verification }) => verification === "reconciled"),
    unknown: count("tool.finished", ({ status }) => status === "unknown"),
    rebuilt: count("checkout.lost"),
    late: count("effect.resolved"),
  };
}
