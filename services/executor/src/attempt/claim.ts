import { isRecord } from "#base";
import { event, MAKE_A_CHECKOUT } from "#contracts";
import { type Decision, isRuntimeTool, sha256 } from "#runtime";
import { findCall, isHard, isOwnWork, type RunState, stopOfCall } from "#state";
import { folderRules } from "./context.ts";
import type { Job } from "./job.ts";
import { type Attempt, expire, performAttempt } from "./perform.ts";
import { performReconciliation } from "./reconcile.ts";

const MAX_PARSED_DEPTH = 8;

/** Records the intent. Only the process whose append wins performs, and only after it has won. */
export async function claim(job: Job, { reconciling = false } = {}): Promise<Decision> {
  const { executor, run, call, tool, given, args } = job;
  const { clock, workerId } = executor.runtime;
  // Before the claim, so that a slow vault can't turn a write that never began into an unknown effect.
  if (!isRuntimeTool(tool.name))
    await executor.secrets.fetch(executor.runtime, run.workspaceId, tool.secrets);
  else if (MAKE_A_CHECKOUT.includes(tool.name))
    await executor.secrets.fetch(
      executor.runtime,
      run.workspaceId,
      executor.folders.secretsOf(run.input.source),
    );
  const folder = await folderRules(job);
  const effect = call.intent?.effect ?? tool.effect(args);
  const timeoutMs = tool.timeoutMs(args);
  if (!(timeoutMs > 0 && timeoutMs < 2 ** 31)) throw new Error(`${timeoutMs} ms is no usable timeout.`);

  const attempt: Attempt = {
    number: call.attempts + 1,
    endsAt: clock.now() + timeoutMs,
    leavesDoubt: effect !== "read" && !tool.confined,
    isEffect: effect !== "read",
    idempotencyKey: call.intent?.idempotencyKey ?? keyFor(run, call.callId),
    folder,
  };
  const started = event("tool.started", {
    callId: call.callId,
    attempt: attempt.number,
    worker: workerId,
    timeoutMs,
    toolVersion: tool.version,
    effect,
    idempotencyKey: attempt.isEffect ? attempt.idempotencyKey : undefined,
    confined: tool.confined || undefined,
    volume: tool.folder || call.sticky ? executor.volume : undefined,
    reconciling: reconciling || undefined,
    arguments: given === call.arguments ? undefined : given,
    parsed: changedByParsing(given, args, (text) => executor.secrets.mask(text)),
  });

  /** Aborting a side effect turns it into an unknown one, so only a hard stop is reason enough. */
  function isWanted(now: RunState): boolean {
    const open = findCall(now, call.callId);
    if (open?.running?.attempt !== attempt.number) return false;
    if (reconciling || !stopOfCall(now, open)) return true;
    return attempt.leavesDoubt && !isHard(now.stopping?.reason);
  }
  const perform = reconciling ? performReconciliation : performAttempt;
  return {
    events: [started],
    perform: {
      // A check's answer must date from after its claim, and a retry may be of a call that ends its process.
      isHarmless: effect === "read" && isOwnWork(call) && call.attempts === 0 && executor.quick.has(tool),
      isWanted,
      run: (stage) => perform(job, attempt, stage),
      abandon: (error) => expire(job, attempt, "in_doubt", error),
    },
  };
}

/** A `calls` check must see the arguments that a policy sees: `"500"` may have become 500, and a default a value. */
export function changedByParsing(
  given: unknown,
  parsed: unknown,
  mask: (text: string) => string,
  depth = 0,
): Record<string, unknown> | undefined {
  if (!isRecord(parsed) || Object.getPrototypeOf(parsed) !== Object.prototype || depth > MAX_PARSED_DEPTH)
    return undefined;
  const changed = Object.entries(parsed).flatMap(([name, value]) => {
    const written = isRecord(given) ? given[name] : undefined;
    if (value === written) return [];
    if (typeof value === "string") return [[name, mask(value)]];
    const kept =
      typeof value === "boolean" || Number.isFinite(value)
        ? value
        : changedByParsing(written, value, mask, depth + 1);
    return kept === undefined ? [] : [[name, kept]];
  });
  return changed.length > 0 ? Object.fromEntries(changed) : undefined;
}

/** 32 hex digits fit every API's limit. The run's first event makes it unique beyond this database too. */
function keyFor({ workspaceId, runId, firstEventId }: RunState, callId: string): string {
  return sha256(`${workspaceId}/${runId}/${firstEventId}/${callId}`).slice(0, 32);
}
