import {
  type Commit,
  type CommitResult,
  MAX_BLOCKED_MS,
  repeat,
  type Store,
  type Subscription,
  sleep,
  UnavailableError,
} from "#runtime";
import { NEAR_AN_EFFECT, type Process } from "./process.ts";

type Port = Record<string, (...args: unknown[]) => Promise<unknown>>;

/** One for all, since its stack trace would cost more than the request. */
const UNAVAILABLE = new UnavailableError("The simulated store is out of reach.");

/** The store as one process sees it: across a network. `onCommit` hears of each commit as it lands. */
export function storeOf(process: Process, onCommit: (commit: Commit) => void): Store {
  const { clock, random, faults, store } = process.world;

  async function remotely<Value>(job: () => Promise<Value>): Promise<Value> {
    await process.awake();
    await sleep(clock, random.int(0, 4));
    const answer = process.reachesStore ? job() : Promise.reject(UNAVAILABLE);
    await answer.catch(() => {});
    await sleep(process, random.int(0, 4));
    return answer;
  }

  function remote<Methods extends object>(port: Methods): Methods {
    const methods = Object.entries(port as Port).map(([name, method]) => [
      name,
      (...args: unknown[]) => remotely(() => method(...args)),
    ]);
    return Object.fromEntries(methods);
  }

  async function land(commit: Commit): Promise<CommitResult> {
    const result = await store.log.commit(commit);
    if (result === "committed") onCommit(commit);
    return result;
  }

  function commit(commit: Commit): Promise<CommitResult> {
    process.faultPoint("before a commit");
    return remotely(async () => {
      if (faults.strikes("lateCommit")) {
        // The connection breaks, and the server still carries out what it has received.
        clock.after(random.int(0, 200), () => void land(commit));
        throw UNAVAILABLE;
      }
      const result = await land(commit);
      const isIntent = commit.appends[0]?.events.at(-1)?.type === "tool.started";
      process.faultPoint("after a commit", isIntent ? NEAR_AN_EFFECT : 1);
      if (faults.strikes("lostReply")) throw UNAVAILABLE;
      return result;
    });
  }

  /** Stands for the thread that beats during a block. Leaving first makes the worker unsteady. */
  function keepAlive(id: string): Subscription {
    let blockedMs = 0;
    const thread = repeat(clock, 500, async () => {
      blockedMs = process.isOnlyBlocked ? blockedMs + 500 : 0;
      if (blockedMs === 0 || blockedMs > MAX_BLOCKED_MS || !process.reachesStore) return;
      const worker = (await store.workers.alive(Infinity)).find((worker) => worker.id === id);
      if (!worker) return;
      await store.workers.leave(id);
      await store.workers.beat(worker);
    });
    process.onEnd(() => void thread.stop());
    return thread;
  }

  return {
    ...store,
    log: { ...remote(store.log), commit },
    artifacts: remote(store.artifacts),
    workers: { ...remote(store.workers), keepAlive },
    permits: remote(store.permits),
    schedules: remote(store.schedules),
    deliveries: remote(store.deliveries),
  };
}
