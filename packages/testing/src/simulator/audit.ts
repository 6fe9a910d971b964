import { ROOT_TASK, type RunEvent } from "#contracts";
import { encodeRequest } from "#models";
import { readArtifact, sha256 } from "#runtime";
import { checkTree, fold, rebuildPrompt, viewOf } from "#state";
import type { Cluster, Surroundings } from "./cluster.ts";
import { callName } from "./outside.ts";
import { wrongWaits } from "./waits.ts";

/** Holds the record against the invariants, the outside world's ledger, and what was done to each process. */
export async function audit(around: Surroundings, cluster: Cluster, promised: string[]): Promise<string[]> {
  const { histories, unfinished } = around.witness;
  const all = [...histories.values()];
  const violations = checkTree(all);
  return [
    ...violations.map(
      ({ invariant, runId, seq, message }) =>
        `Invariant ${invariant}, run ${runId}, event ${seq}: ${message}`,
    ),
    ...promised.flatMap((runId) =>
      histories.has(runId) ? [] : `Lost run: ${runId} was accepted, and is not in the log.`,
    ),
    ...[...unfinished].map((runId) => stuck(runId, violations.length > 0 ? undefined : histories.get(runId))),
    ...all.flatMap((history) => [
      ...untruths(around.outside.ledger, history),
      ...redoneWrites(around.outside.ledger, history),
      ...wrongExpiries(cluster, history),
      ...wrongWaits(history),
    ]),
    ...(await unrebuilt(around, all)),
  ];
}

function stuck(runId: string, history: RunEvent[] | undefined): string {
  return `Stuck run: ${runId} did not end once the faults had. ${history ? JSON.stringify(viewOf(fold(history))) : ""}`;
}

/** Whatever a result says about an effect, short of `unknown`, must be what happened. */
export function* untruths(ledger: ReadonlyMap<string, number>, history: RunEvent[]): Iterable<string> {
  const effects = new Set<string>();
  for (const { type, data, runId } of history) {
    if (type === "tool.started" && data.effect !== "read" && !data.confined) effects.add(data.callId);
    if (type === "run.finished" && data.result.stopReason === "internal_error")
      yield `Run ${runId} ended on an internal error.`;
    if (type !== "tool.finished" || data.status === "unknown") continue;
    const name = callName({ runId, callId: data.callId });
    const tookEffect = ledger.has(name);
    if (tookEffect && !effects.has(data.callId))
      yield `Unrecorded effect: call ${name} took effect without an intent.`;
    if (effects.has(data.callId) && tookEffect !== (data.status === "ok"))
      yield `False result: call ${name} is "${data.status}", but it ${tookEffect ? "took" : "took no"} effect.`;
  }
}

/** A task that a new plan starts afresh must not write as its forerunner did, unless a person agrees. */
function* redoneWrites(ledger: ReadonlyMap<string, number>, history: RunEvent[]): Iterable<string> {
  const approved = new Set(
    history.flatMap(({ type, data }) =>
      type === "approval.decided" && data.decision === "approve" ? data.callId : [],
    ),
  );
  const writesByTask = new Map<string, { earlier: string[]; own: string[] }>();
  for (const { type, data, runId } of history) {
    if (type === "plan.committed") {
      for (const id of writesByTask.keys())
        if (id !== ROOT_TASK && !data.tasks.some((task) => task.id === id)) writesByTask.delete(id);
    }
    if (type === "task.started") {
      const { earlier = [], own = [] } = writesByTask.get(data.taskId) ?? {};
      writesByTask.set(data.taskId, { earlier: [...earlier, ...own], own: [] });
    }
    if (type !== "tool.requested" || !ledger.has(callName({ runId, callId: data.callId }))) continue;
    const writes = writesByTask.get(data.taskId);
    writes?.own.push(data.tool);
    if (writes?.earlier.includes(data.tool) && !approved.has(data.callId))
      yield `Redone write: task ${data.taskId} of run ${runId} calls ${data.tool} again, unasked.`;
  }
}

/** Slow work, a drain and an outage of the store are no reasons to take an attempt from its worker. */
function* wrongExpiries(cluster: Cluster, history: RunEvent[]): Iterable<string> {
  const holders = new Map<string, string>();
  for (const { type, data, runId } of history) {
    if (type === "tool.started") holders.set(data.callId, data.worker);
    if (type !== "attempt.expired" || data.reason !== "worker_silent") continue;
    const holder = cluster.instances.find(({ runtime }) => runtime.workerId === holders.get(data.callId));
    if (!holder?.process.mayLookDead)
      yield `Wrong expiry: call ${runId}/${data.callId} was taken from a healthy worker.`;
  }
}

/** Rebuilds each run's last request, which has the longest history. */
async function unrebuilt({ world }: Surroundings, histories: RunEvent[][]): Promise<string[]> {
  const failures: string[] = [];
  for (const history of histories) {
    const request = history.findLast((event) => event.type === "model.requested");
    if (!request) continue;
    const read = async (hash: string, as: BufferEncoding) =>
      Buffer.from(await readArtifact(world.store.artifacts, request.workspaceId, hash)).toString(as);
    const { encoding, prompt } = await rebuildPrompt(request, history, read);
    if (sha256(encodeRequest(encoding, prompt)) !== request.data.manifest.bodySha256)
      failures.push(
        `Invariant 1: request ${request.data.request} of run ${request.runId} rebuilds to other bytes.`,
      );
  }
  return failures;
}
