import { brief, messageOf } from "#base";
import { event, type ModelExchange } from "#contracts";
import { encodeRequest, withOfferedModels } from "#models";
import { type ClaimedWork, type Decide, type Decision, NOTHING, sha256 } from "#runtime";
import { available, failRequest, findTask, RESERVED_RETRY_MS, stopForBudget, stopOf, unspent } from "#state";
import type { Job } from "../job.ts";
import { totalOf } from "../text/tokens.ts";
import { stopAtCap } from "./cap.ts";
import { outputCap } from "./choice.ts";
import { streamDeltas } from "./deltas.ts";
import { type Request, recordExchange } from "./exchange.ts";
import { outagePolicy, permitFor } from "./permit.ts";
import { type Reservation, reserve } from "./reserve.ts";
import { send } from "./send.ts";
import { isWaiting, keepWaiting, takeWaiting } from "./waiting.ts";

/** Tries the task's waiting request again, if it has one, and spares `decide` building it anew. */
export function resuming(decide: (job: Job) => Promise<Decision>): (job: Job) => Promise<Decision> {
  async function resume(job: Job) {
    const request = await takeWaiting(job);
    return request ? requestModel(job, request) : decide(job);
  }
  return (job) => (isWaiting(job) ? resume(job) : decide(job));
}

/** Claims a model request, if the budget and the model's limits allow one now. */
export async function requestModel(job: Job, request: Request): Promise<Decision> {
  const { runtime, run, task } = job;
  const { purpose, model, encoding, prompt, manifest, artifacts } = request;
  const capped = await stopAtCap(job, request);
  if (capped) return capped;
  const inputTokens = totalOf(manifest.included);
  const reservation = reserveFor(job, request, inputTokens);
  if ("events" in reservation) return reservation;

  const { maxOutputTokens, reserved } = reservation;
  const permit = await permitFor(job, model, inputTokens + (maxOutputTokens ?? 0));
  if ("queued" in permit) {
    keepWaiting(job, request, permit.queued.data.id);
    return { events: [permit.queued] };
  }
  if ("retryInMs" in permit) return wait(job, request, permit.retryInMs);

  const body = encodeRequest(encoding, { ...prompt, maxOutputTokens });
  const number = run.counts.requests + 1;
  const requested = event("model.requested", {
    taskId: task.id,
    request: number,
    purpose,
    attempt: (task.failure?.count ?? 0) + 1,
    worker: runtime.workerId,
    timeoutMs: model.timeoutMs,
    provider: model.provider,
    model: model.id,
    reserved,
    manifest: { ...manifest, maxOutputTokens, bodySha256: sha256(body) },
  });
  const perform: ClaimedWork = {
    isWanted(now) {
      const current = findTask(now, task.id);
      return current?.request?.request === number && !stopOf(now, current);
    },
    async run({ signal, settle }) {
      const sentAt = runtime.clock.now();
      // Text that middleware may yet change must not reach a reader first.
      const deltas = purpose === "step" && !request.revise ? streamDeltas(job, number) : undefined;
      const onText = (text: string) => deltas?.add(text);
      let exchange = await send(runtime, model, body, { signal, onText }).finally(() => deltas?.end());
      const latencyMs = runtime.clock.now() - sentAt;
      const { usage } = exchange;
      await permit.release(usage ? usage.inputTokens + usage.outputTokens : inputTokens, exchange);
      const policy = "error" in exchange ? await outagePolicy(job, model) : undefined;
      if ("error" in exchange)
        exchange = { ...exchange, error: await withOfferedModels(model, exchange.error, signal) };
      await settle(
        recordExchange(
          job,
          request,
          { request: number, latencyMs, policy },
          await revised(request, exchange),
        ),
      );
    },
    abandon(cause) {
      void permit.release(inputTokens);
      return interrupted(job, number, cause);
    },
  };
  return { events: [requested], artifacts, perform, undo: () => permit.undo() };
}

function interrupted({ runtime, secrets, task }: Job, number: number, cause: unknown): Decide {
  const message = `No reply was recorded: ${brief(secrets.mask(messageOf(cause)), 500)}`;
  const error = { code: "interrupted", message } as const;
  return (run) => {
    const current = findTask(run, task.id);
    if (current?.request?.request !== number) return NOTHING;
    return { events: [failRequest(current, current.request, { error }, runtime.clock.now())] };
  };
}

/** What others have only reserved may come back, so that is a reason to wait and not to stop. */
function reserveFor(job: Job, request: Request, tokens: number): Reservation | Decision {
  const { run, task } = job;
  const { purpose, model, prompt } = request;
  const within = (budget: Parameters<typeof reserve>[0]) =>
    reserve(budget, model, tokens, { asked: prompt.maxOutputTokens, usual: outputCap(model, task) });
  const now = within(purpose === "judge" ? {} : available(run, task));
  if (typeof now !== "string") return now;
  const limit = within(unspent(run, task));
  if (typeof limit === "string") return { events: [stopForBudget(run, task, limit)] };
  // Those who hold the budget may be behind it in the model's queue.
  if (task.permit) return { events: [event("permit.released", { taskId: task.id })] };
  return wait(job, request, RESERVED_RETRY_MS);
}

function wait(job: Job, request: Request, retryInMs: number): Decision {
  keepWaiting(job, request);
  return { events: [], retryInMs };
}

async function revised({ revise }: Request, exchange: ModelExchange): Promise<ModelExchange> {
  if (!revise || "error" in exchange) return exchange;
  const { reply, ...rest } = exchange;
  try {
    return { ...rest, reply: await revise(reply) };
  } catch (error) {
    return { ...rest, error: { code: "invalid_request", message: messageOf(error) } };
  }
}
