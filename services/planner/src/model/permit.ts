import { event, type Model, type ModelExchange, type NewEvent } from "#contracts";
import { type Grant, handOver, keyOf, type Runtime } from "#runtime";
import { isOutage, type OutagePolicy } from "#state";
import type { Job } from "../job.ts";

export type Permit = {
  /** Gives back a permit whose request could not be claimed. */
  undo(): Promise<void>;
  /** The request has ended, with this exchange if it came to one. The next in the queue gets its turn. */
  release(tokensUsed: number, exchange?: ModelExchange): Promise<void>;
};

/** Either the event that records the request's place in the queue, or in format 1 when to ask again. */
export type Denial = { queued: NewEvent<"permit.requested"> } | { retryInMs: number };

const DEFAULT_RETRY_MS = 3_600_000;

/** The models whose providers a planner has seen in trouble. Other requests without limits need no query. */
const troubled = new WeakMap<Runtime, Set<string>>();

function troubledIn(runtime: Runtime): Set<string> {
  const models = troubled.get(runtime) ?? new Set<string>();
  troubled.set(runtime, models);
  return models;
}

/** Undefined in format 1, whose events can't say that a request met an outage. */
export async function outagePolicy(job: Job, { retry }: Model): Promise<OutagePolicy | undefined> {
  const { runtime, agent, task, retryForMs = DEFAULT_RETRY_MS } = job;
  if ((await runtime.store.format()) === 1) return undefined;
  const hasFallback = agent.definition.fallbackModel !== undefined && !task.onFallback;
  return { forMs: retry?.forMs ?? retryForMs, hasFallback };
}

/** Leave to send a request now, as far as the model's limits and its provider's health go. */
export async function permitFor(job: Job, model: Model, tokens: number): Promise<Permit | Denial> {
  const { runtime, run, task } = job;
  const name = `${model.provider}/${model.id}`;
  const known = troubledIn(runtime);
  if (task.outageSince) known.add(name);
  // A permit from the queue is the task's until its request is made, by whichever planner.
  if (task.permit) return { ...permitOf(job, name, task.permit.id), undo: async () => {} };
  if (!model.limits && !known.has(name)) return permitOf(job, name);

  const id = runtime.newId();
  const policy = await outagePolicy(job, model);
  const waitedMs = task.outageSince ? runtime.clock.now() - task.outageSince : 0;
  const patienceMs = !policy || policy.hasFallback ? 0 : Math.max(0, policy.forMs - waitedMs);
  const answer = await runtime.store.permits.acquire({
    id,
    model: name,
    limits: model.limits ?? {},
    tokens,
    worker: runtime.workerId,
    timeoutMs: model.timeoutMs,
    place: policy && { ...keyOf(run), seq: run.seq + 1, patienceMs },
  });
  if (answer.isTroubled) known.add(name);
  else known.delete(name);
  if (answer.granted) return permitOf(job, name, id);
  if (!policy) return answer;
  return { queued: event("permit.requested", { taskId: task.id, id, model: name, reason: answer.reason }) };
}

function permitOf({ runtime, run }: Job, model: string, id?: string): Permit {
  const { store, logger } = runtime;
  const known = troubledIn(runtime);

  /** The runs whose turn has come are told meanwhile. Waiting for that could mean waiting for this very run. */
  const passOn = (grants: Promise<Grant[]>) =>
    grants.then(
      (granted) => void handOver(runtime, granted),
      (err: unknown) => logger.warn({ err }, "a model's queue is left to the sweep"),
    );

  async function report(exchange: ModelExchange): Promise<void> {
    if ("error" in exchange && isOutage(exchange.error)) {
      known.add(model);
      await passOn(
        store.permits.report(model, { run: keyOf(run), retryAfterMs: exchange.error.retryAfterMs }),
      );
    } else if (known.has(model) && ("reply" in exchange || exchange.error.status !== undefined)) {
      await passOn(store.permits.report(model));
    }
  }

  const giveBack = async (tokensUsed?: number) =>
    id ? passOn(store.permits.release(id, tokensUsed)) : undefined;
  return {
    undo: giveBack,
    async release(tokensUsed, exchange) {
      // First, so that nobody gets a turn at a provider that this request has just found down.
      if (exchange) await report(exchange);
      await giveBack(tokensUsed);
    },
  };
}
