import { event, upcast } from "#contracts";
import { type Decision, inTime } from "#runtime";
import { finishCall, type KeptSignal } from "#state";
import { folderRules, toolContext } from "../attempt/context.ts";
import type { Job, ResolvedCall } from "../attempt/job.ts";
import type { Ending } from "../attempt/limit.ts";
import { resultOf } from "../attempt/result.ts";

/** Makes the signal's payload the call's result. That changes nothing outside, so it needs no claim. */
export async function deliverSignal(resolved: ResolvedCall, { seq }: KeptSignal): Promise<Decision> {
  const { executor, run, call, tool } = resolved;
  const { runtime } = executor;
  const [received] = (await runtime.store.log.read(run, { after: seq - 1, limit: 1 })).map((stored) =>
    upcast(stored),
  );
  const payload = received?.type === "signal.received" ? (received.data.payload ?? null) : null;
  const { arguments: given, effect, idempotencyKey = "" } = call.intent ?? {};
  const job: Job = { ...resolved, given, args: given };
  const folder = await folderRules(job);
  const { context, artifacts } = toolContext(job, { idempotencyKey, folder }, new AbortController().signal);
  const isEffect = effect !== "read";

  const ending: Ending = await inTime(runtime, async () => {
    if (!tool.onSignal) return payload;
    return tool.onSignal(await tool.input.parseAsync(structuredClone(given)), payload);
  }).then(
    (value) => ({ value }),
    (error: unknown) => ({ error }),
  );
  const result = await resultOf(job, context, ending, isEffect);
  // Unlike an error of `run`, one of `onSignal` doesn't say that nothing happened.
  const status = isEffect && "error" in ending ? "unknown" : result.status;
  const delivered = event("signal.delivered", { callId: call.callId, seq });
  return { events: [delivered, finishCall(call, { ...result, status })], artifacts };
}
