import { isRecord } from "#base";
import { type ModelCall, type RunEvent, SLEEP, type Task, WAIT_FOR_SIGNAL } from "#contracts";
import { sendSignal, wake } from "#gateway";
import { eventsOf } from "#state";
import type { Surroundings } from "./cluster.ts";
import type { People } from "./people.ts";
import type { Random } from "./random.ts";
import type { Workload } from "./workload.ts";

/* Sleeps, signals, late starts and long outside work. */

/** Weaves waits into a workload's scripts and plans. They need format 2. */
export function addWaits(workload: Workload, random: Random): void {
  const seconds = () => random.int(1, random.pick([2_000, 20_000])) / 1_000;
  // A wait without a timeout is always signalled, so one that may go without must not take that signal.
  const signal = () => (random.chance(0.5) ? { name: "paid" } : { name: "sent", timeoutSeconds: seconds() });
  const call = (): ModelCall =>
    random.pick([
      { name: SLEEP.name, arguments: { seconds: seconds() } },
      { name: WAIT_FOR_SIGNAL.name, arguments: signal() },
      { name: random.pick(["job", "tracked_job"]), arguments: { ms: random.int(0, 600) } },
    ]);
  function addToPlan(tasks: Task[]): void {
    const common = { id: "wait", dependsOn: random.maybe(0.5, () => ["t0"]) };
    tasks.push(
      random.chance(0.5)
        ? { ...common, kind: "sleep", seconds: seconds() }
        : { ...common, kind: "signal", ...signal() },
    );
  }

  workload.agent = { ...workload.agent, waits: true };
  for (const script of workload.scripts) {
    for (const { arguments: args } of script.flat())
      if (isRecord(args) && Array.isArray(args.tasks) && random.chance(0.3)) addToPlan(args.tasks);
    if (random.chance(0.6)) script.splice(random.int(0, script.length), 0, random.list(1, 2, call));
  }
  for (const order of workload.orders) {
    if (order.input.plan) addToPlan(order.input.plan.tasks);
    if (random.chance(0.5)) order.input.conversationId = "talk";
    order.startInMs = random.maybe(0.25, () => seconds() * 1_000);
  }
}

/** The systems that signal, early, late, twice or never, and an operator who wakes a run now and then. */
export function sendSignals({ world, witness }: Surroundings, people: People): void {
  const { random, clock } = world;
  const by = "outside";

  function signal({ workspaceId, runId }: RunEvent, name: string, withinMs: number): void {
    const request = { id: world.newId(), name, payload: { name }, by };
    random.list(1, 2, () =>
      people.later(random.int(0, withinMs), async (runtime) => {
        await sendSignal(runtime, { workspaceId, runId }, request);
        if (!witness.histories.get(runId)?.some((event) => signalIdOf(event) === request.id))
          world.fail(`Lost signal: run ${runId} acknowledged ${request.id}, which is not in its log.`);
      }),
    );
  }

  witness.onEvent((event) => {
    const { type, data, workspaceId, runId } = event;
    if (type === "task.started" && random.chance(0.1)) signal(event, "paid", 0);
    if (type !== "wait.started") return;
    if (data.signal && (!data.until || random.chance(0.8)))
      signal(event, data.signal, random.pick([500, 12_000]));
    if (!data.signal && random.chance(0.15))
      people.later(random.int(0, 2_000), ({ runs }) =>
        runs.change({ workspaceId, runId }, (run) => wake(run, { by }, clock.now())),
      );
  });
}

function signalIdOf({ type, data }: RunEvent): string | undefined {
  return type === "signal.received" ? data.id : type === "effect.resolved" ? data.signalId : undefined;
}

/** A signal counts once, and a wait lasts its time unless somebody ends it. A lost wake-up shows as a stuck run. */
export function* wrongWaits(history: RunEvent[]): Iterable<string> {
  const runId = history[0]?.runId;
  const hasRepeats = (items: unknown[]) => new Set(items).size < items.length;
  if (hasRepeats(history.flatMap((event) => signalIdOf(event) ?? [])))
    yield `Run ${runId} counts a signal twice.`;
  if (hasRepeats(eventsOf(history, "signal.delivered").map(({ data }) => data.seq)))
    yield `Run ${runId} delivers a signal twice.`;

  const ends = new Map<string, number | undefined>();
  for (const { type, data, at } of history) {
    if (type === "wait.started") ends.set(data.callId, data.until);
    if (type === "signal.delivered" || type === "wait.expired") ends.delete(data.callId);
    if (type !== "tool.finished" || !["ok", "timeout"].includes(data.status) || data.facts?.wokenBy) continue;
    if (ends.has(data.callId) && at < (ends.get(data.callId) ?? Infinity))
      yield `Call ${data.callId} of run ${runId} ends its wait early.`;
  }
}
