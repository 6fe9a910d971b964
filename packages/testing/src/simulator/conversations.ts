import type { RunEvent } from "#contracts";
import { eventsOf } from "#state";
import type { Surroundings } from "./cluster.ts";
import { callName } from "./outside.ts";

/**
 * No effect is repeated across turns without an approval. As each write starts, this holds it against the
 * turns of its conversation that have ended, and against what the outside world says that they did.
 */
export function watchConversations({ world, witness, outside }: Surroundings): void {
  const inputOf = (history: RunEvent[]) => eventsOf(history, "run.accepted")[0]?.data;
  const rootOf = (history: RunEvent[]) => inputOf(history)?.parent?.rootRunId ?? history[0]?.runId;
  const resultOf = (history: RunEvent[]) => eventsOf(history, "run.finished")[0]?.data.result;

  function endedTurnsBeside(own: RunEvent[]): RunEvent[][] {
    const turn = witness.histories.get(rootOf(own) ?? "") ?? [];
    const { conversationId, userId, shared } = inputOf(turn) ?? {};
    if (conversationId === undefined) return [];
    return [...witness.histories.values()].filter(
      (other) =>
        other !== turn &&
        other[0]?.workspaceId === turn[0]?.workspaceId &&
        inputOf(other)?.conversationId === conversationId &&
        (shared || inputOf(other)?.userId === userId) &&
        resultOf(other) !== undefined,
    );
  }

  /** What became of each call of the tool in the turn and its children. */
  function fatesIn(turn: RunEvent[], tool: string) {
    const tree = [...witness.histories.values()].filter((history) => rootOf(history) === turn[0]?.runId);
    return tree.flatMap((history) =>
      eventsOf(history, "tool.requested")
        .filter(({ data }) => data.tool === tool)
        .map(({ runId, data: { callId } }) => {
          const result = eventsOf(history, "tool.finished").find(({ data }) => data.callId === callId);
          const news = eventsOf(history, "effect.resolved").filter(({ data }) => data.callId === callId);
          return {
            tookEffect: outside.ledger.has(callName({ runId, callId })),
            isUnknown: result?.data.status === "unknown" && news.length === 0,
            wasLookedAt: news.some(({ data }) => data.by === "person"),
          };
        }),
    );
  }

  /** By call. The order of commits decides, since the events' times come from clocks that disagree. */
  const endedAtRequest = new Map<string, RunEvent[][]>();
  witness.onEvent(({ type, data, runId }) => {
    if (type !== "tool.requested") return;
    const ended = endedTurnsBeside(witness.histories.get(runId) ?? []);
    endedAtRequest.set(callName({ runId, callId: data.callId }), ended);
  });

  witness.onEvent(({ type, data, runId }) => {
    if (type !== "tool.started" || data.effect === "read" || data.confined || data.attempt > 1) return;
    const own = witness.histories.get(runId) ?? [];
    const isOwn = (event: { data: { callId: string } }) => event.data.callId === data.callId;
    const requested = eventsOf(own, "tool.requested").find(isOwn);
    if (!requested || eventsOf(own, "approval.decided").find(isOwn)?.data.decision === "approve") return;
    const { tool } = requested.data;

    let isMadeGood = false;
    for (const turn of endedAtRequest.get(callName({ runId, callId: data.callId }))?.toReversed() ?? []) {
      const fates = fatesIn(turn, tool);
      const isComplete = resultOf(turn)?.outcome === "completed";
      const isLeftOver =
        !isComplete && fates.some(({ tookEffect, wasLookedAt }) => tookEffect && !wasLookedAt);
      if (fates.some(({ isUnknown }) => isUnknown) || (isLeftOver && !isMadeGood))
        world.fail(`Repeated across turns: run ${runId} calls ${tool} after ${turn[0]?.runId}, unasked.`);
      isMadeGood ||= isComplete && fates.some(({ tookEffect }) => tookEffect);
    }
  });

  const steered = new Set<string>();
  witness.onEvent(({ type, data }) => {
    if (type !== "message.received" || !data.input) return;
    if (steered.has(data.input.runId)) world.fail(`Repeated message: ${data.input.runId} steers twice.`);
    steered.add(data.input.runId);
  });
}
