import { SuretyError } from "#base";
import { type Agent, blocksOf, type Identity, type Lock, type RunInput, type RunKey } from "#contracts";
import { keyOf, listTurns, NOTHING, type Runtime } from "#runtime";
import { approvalsOf, conversationLock, locksOverlap, type RunState, rootOf, shareHistory } from "#state";
import { cancel, canSteer, type Sent, sendMessage, steer } from "./operate.ts";

/* What a message does to the turn that is at work. A conversation is busy while its lock has a queue. */

async function queueFor({ store }: Runtime, workspaceId: string, lock: Lock): Promise<RunKey[]> {
  const queue = await store.log.queue(workspaceId, lock.resource);
  return queue.filter((ticket) => locksOverlap(lock, ticket)).map(keyOf);
}

/** Cancels the turns that this one waits for. Doing it again is harmless, so a retry mends a crash in between. */
export async function interruptTurns(runtime: Runtime, key: RunKey): Promise<void> {
  const run = await runtime.runs.load(key);
  if (run?.input.conversationId === undefined) return;
  const queue = await queueFor(runtime, run.workspaceId, conversationLock(run.input));
  const ahead = queue.slice(
    0,
    Math.max(
      0,
      queue.findIndex(({ runId }) => runId === run.runId),
    ),
  );
  const command = { by: run.input.userId, reason: "a newer message interrupted it." };
  // Newest first, so that none starts because the one before it has ended.
  for (const turn of ahead.reverse()) {
    await runtime.runs.change(turn, (other) => (shareHistory(run, other) ? cancel(other, command) : NOTHING));
  }
}

type Arrival = Identity & { agent: Agent; input: RunInput; inputHash: string };

export type Accepted = { runId: string; outcome: "accepted" | "repeated" };

/** Gives the input to the oldest unfinished turn that can take it, if there is one. */
export async function steerTurn(runtime: Runtime, arrival: Arrival): Promise<Accepted | undefined> {
  const { workspaceId, userId, runId, input, inputHash } = arrival;
  const { conversationId, attachments = [], contract, plan, source, startAt, messageId } = input;
  // A contract that is dropped would let `completed` claim more than was proved.
  if (conversationId === undefined || contract || plan || source || startAt) return undefined;
  // The queue is read first: a turn that took this input and has left the queue since is then in the list.
  const queue = await queueFor(runtime, workspaceId, conversationLock({ conversationId, userId }));
  const turns = await listTurns(runtime.store.log, { workspaceId, conversationId, userId });
  if (await runtime.store.log.row(arrival)) return undefined;
  const taker = turns.find(({ took }) => took?.includes(runId));

  const files = attachments.map((artifact) => ({ type: "artifact" as const, artifact }));
  const sent = { message: [...blocksOf(input.request), ...files], messageId, by: userId };
  const copyIn = (run: RunState) => run.took?.find((taken) => taken.runId === runId);
  for (const turn of taker ? [keyOf(taker)] : queue) {
    const { run, decision } = await runtime.runs.change(turn, (run) =>
      !copyIn(run) && canTake(run, arrival)
        ? sendMessage(run, { ...sent, input: { runId, hash: inputHash } })
        : NOTHING,
    );
    const copy = copyIn(run);
    if (!copy) continue;
    if (copy.hash !== inputHash) throw idTaken(runId);
    if (decision.events.length === 0) return { runId: run.runId, outcome: "repeated" };
    await passOn(runtime, run, sent);
    return { runId: run.runId, outcome: "accepted" };
  }
  return undefined;
}

/** A turn acts with its own user's rights, so no other user may direct it. */
function canTake(run: RunState, { userId, agent }: Arrival): boolean {
  const hasFailed = rootOf(run).conclusion?.passed === false;
  return run.input.userId === userId && run.input.agent.id === agent.id && canSteer(run) && !hasFailed;
}

/** A model that waits for a child can't read a message yet, so each child that waits for an approval gets it too. */
export async function passOn({ store, runs }: Runtime, run: RunState, { message, by }: Sent): Promise<void> {
  if (!rootOf(run).unreadMessage || !run.calls.some(({ child }) => child?.runId)) return;
  const { workspaceId, runId } = run;
  const waiting = await store.log.list({ workspaceId, rootRunId: runId, needs: "answer", limit: 1_000 });
  for (const row of waiting.filter(({ parentRunId }) => parentRunId)) {
    await runs.change(keyOf(row), (child) =>
      canSteer(child) && approvalsOf(child).length > 0 ? steer(child, { message, by }) : NOTHING,
    );
  }
}

export function idTaken(runId: string): SuretyError {
  return new SuretyError("run_conflict", `The run id "${runId}" is taken by another input. Use a new id.`);
}
