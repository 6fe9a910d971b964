import { listTurns, type RunRow, type Runtime } from "#runtime";
import { type Call, conversationOf, isTurnOf, type RunState, rootRunIdOf } from "#state";

/* Each turn of a conversation is a run, with the children below it. "Try again" takes up another turn's work. */

/** A guard that looked at only some runs would let a repeat through. */
const ALL = Number.MAX_SAFE_INTEGER;

/** Why a write with this tool could repeat one of another turn, if it could. */
export async function riskFromOtherTurns(
  runtime: Runtime,
  run: RunState,
  tool: string,
): Promise<"unknown" | "open" | "failed" | undefined> {
  const { runs, store } = runtime;
  const { workspaceId } = run;
  const turn = run.input.parent ? await runs.load({ workspaceId, runId: rootRunIdOf(run) }) : run;
  const conversation = turn && conversationOf(turn);
  if (!conversation) return undefined;

  // In this order, an effect that is resolved between the two questions is seen by one of them.
  const userId = conversation.sharedBy === undefined ? conversation.userId : undefined;
  const inDoubt = await store.log.list({ workspaceId, userId, needs: "resolution", limit: ALL });
  for (const row of inDoubt.filter(({ unknownTools }) => unknownTools.includes(tool))) {
    const root = row.parentRunId ? await store.log.row({ workspaceId, runId: row.rootRunId }) : row;
    if (root?.conversationId === conversation.conversationId && isTurnOf(conversation, root))
      return "unknown";
  }

  // Once a later turn has completed with this write, nothing that had ended by then is left to try again.
  let settledAt = -Infinity;
  for (const row of await listTurns(store.log, conversation)) {
    const isSettled = row.updatedAt <= settledAt;
    if (row.runId === turn.runId || (row.outcome && isSettled) || row.wrote?.includes(tool) === false)
      continue;
    const tree = await treeOf(runtime, row);
    // A turn that sleeps may wait for outside work, which may have timed out since the first question.
    if (tree.some(({ calls }) => calls.some((call) => call.tool === tool && isWriting(call)))) return "open";
    if (tree.some(({ unknown }) => unknown.some((effect) => effect.tool === tool))) return "unknown";
    if (isSettled || !tree.some(({ tookEffect }) => tookEffect?.includes(tool))) continue;
    const hasFailed = row.outcome !== undefined && row.outcome !== "completed";
    const failedInPart = tree.some(({ tasks }) => tasks.some(({ mayRepeat }) => mayRepeat?.includes(tool)));
    if (hasFailed || failedInPart) return "failed";
    if (row.outcome) settledAt = row.updatedAt;
  }
  return undefined;
}

const isWriting = ({ intent }: Call) => intent !== undefined && intent.effect !== "read";

async function treeOf({ runs, store }: Runtime, { workspaceId, runId }: RunRow): Promise<RunState[]> {
  const rows = await store.log.list({ workspaceId, rootRunId: runId, limit: ALL });
  return (await Promise.all(rows.map((row) => runs.load(row)))).filter((run) => run !== undefined);
}
