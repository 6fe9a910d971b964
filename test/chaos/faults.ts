import { once } from "node:events";
import { rm } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";

const SERVICES = ["gateway", "planner", "scheduler", "executor", "finalizer"];

/** Longer than a lease, and within the bound on a request's way that reconciling rests on. */
const FREEZE_MS = 7_000;

/**
 * Every kind of fault. Each has the parts that it may strike, and harms and mends one of them. Faults overlap
 * in time, but never on one part.
 */
export function faultsOf({ services, postgres, nodes, ledger, complaints, wipe }, random) {
  const busy = new Set();

  async function restart(parts, signal, meanwhile: () => unknown = () => {}) {
    const exits = await Promise.all(parts.map((part) => part.end(signal)));
    await meanwhile();
    await Promise.all(parts.map((part) => part.start()));
    return exits;
  }

  async function freeze(part) {
    part.signal("SIGSTOP");
    await sleep(FREEZE_MS);
    part.signal("SIGCONT");
  }

  async function drain(part) {
    const [{ code }] = await restart([part], "SIGTERM");
    if (code !== 0) complaints.push(`The ${part.name} did not drain.`);
  }

  async function partition({ host }) {
    host.unplug();
    await sleep(FREEZE_MS);
    host.plugIn();
  }

  const loseHost = (part) =>
    restart([part], "SIGKILL", () => rm(part.disk, { recursive: true, maxRetries: 5 }));

  /** An executor is struck at its worst moment: its effect has happened, and it has not heard so. */
  async function victim(name) {
    const isFree = (part) => part.name === name && !busy.has(part);
    const effect = random.pick(["upsert", "charge", "send"]);
    const signal = AbortSignal.timeout(3_000);
    const [served] =
      name === "executor" ? await once(ledger.requests, effect, { signal }).catch(() => []) : [];
    while (!services.some(isFree)) await sleep(100);
    const free = services.filter(isFree);
    return free.find((part) => part.running.pid === served?.pid) ?? random.pick(free);
  }

  /** Resolves when the fault has begun, to `{ mended }`. */
  async function begin(find, harm) {
    const part = await find();
    while (busy.has(part)) await sleep(100);
    busy.add(part);
    return { mended: harm(part).finally(() => busy.delete(part)) };
  }

  const each = (kind, harm, names = SERVICES) =>
    names.map((name) => [`${kind} ${name}`, () => begin(() => victim(name), harm)]);
  const downFor = (mostMs) => () => sleep(random.int(0, mostMs));
  return Object.fromEntries([
    ...each("SIGKILL", (part) => restart([part], "SIGKILL")),
    ...each("SIGSTOP", freeze),
    ...each("SIGTERM", drain, ["planner", "executor"]),
    ...(services.some(({ host }) => host)
      ? [...each("Partition of", partition, ["executor"]), ...each("Loss of", loseHost, ["executor"])]
      : []),
    [
      "Postgres crash",
      () =>
        begin(
          () => postgres,
          () => restart([postgres], "SIGKILL", downFor(3_000)),
        ),
    ],
    [
      "NATS wiped",
      () =>
        begin(
          () => nodes,
          () => restart(nodes, "SIGKILL", () => nodes.forEach(wipe)),
        ),
    ],
    [
      "NATS node lost",
      () =>
        begin(
          () => nodes,
          () => restart([random.pick(nodes)], "SIGKILL", downFor(8_000)),
        ),
    ],
  ]);
}
