import { SuretyError } from "#base";
import { type ApprovalDecision, blocksOf, Id, MAX_INPUT_BYTES, type RunInput } from "#contracts";
import { NOTHING, type RunRow, type Runtime, sha256 } from "#runtime";
import { type ChatMessage, findCall, parseApprovalId, type RunState } from "#state";
import { cancel, decideApproval, sendMessage } from "../commands/operate.ts";
import { inputTooLarge, submit } from "../commands/submit.ts";
import type { AcceptSettings } from "../settings.ts";
import { rowOf, unknownRun } from "../watch/view.ts";
import { ownTurn, type Participant } from "./participant.ts";
import { latestTurns, readTurn } from "./read.ts";

/* What a user does in a conversation. Each gives the turn that it concerns. */

/** `id` is the client's, and makes a repeat harmless. */
export type Said = Pick<RunInput, "locale"> & { id: string; text: string; questionId?: string };

/** A message that joined a turn is looked for in this many. One that began a turn is found by its id. */
const TURNS_SEARCHED = 5;
const MAX_CANCELLED = 1000;

/** Answers the open question. Without one it starts a turn, or does what `onBusy` says. */
export async function say(
  runtime: Runtime,
  settings: AcceptSettings,
  participant: Participant,
  said: Said,
  closed: string[] = [],
): Promise<{ row: RunRow; isNew: boolean }> {
  if (Buffer.byteLength(said.text) > MAX_INPUT_BYTES) throw inputTooLarge();
  const { workspaceId, conversationId, userId, onBusy = "steer", ...fixed } = participant;
  const runId = `chat-${sha256(JSON.stringify([conversationId, userId, said.id])).slice(0, 32)}`;

  const begun = await runtime.store.log.row({ workspaceId, runId });
  const rows = begun
    ? [await ownTurn(runtime, participant, runId)]
    : await latestTurns(runtime, participant, TURNS_SEARCHED);
  const turns = await Promise.all(rows.map(async (row) => ({ row, turn: await readTurn(runtime, row) })));
  for (const { row, turn } of turns) {
    const earlier = turn.messages.find(({ id, fromClient }) => fromClient && id === said.id);
    if (!earlier) continue;
    refuseEdit(earlier, said);
    return { row, isNew: false };
  }

  for (const { row, turn } of turns) {
    const question = turn.asks.find(
      ({ type, id }) => type === "question" && id === (said.questionId ?? id) && !closed.includes(id),
    );
    if (!question) continue;
    const taken = await answer(runtime, participant, question.id, said);
    // Whatever closed the question meanwhile may be another copy of this message.
    return taken ? { row, isNew: true } : say(runtime, settings, participant, said, [...closed, question.id]);
  }
  if (said.questionId)
    return { row: (await askedBy(runtime, participant, said.questionId)).turn, isNew: false };

  const input = {
    ...fixed,
    conversationId,
    onBusy,
    request: said.text,
    messageId: said.id,
    locale: said.locale,
  };
  const submitted = await submit(runtime, settings, { workspaceId, userId, runId }, input);
  const row = await rowOf(runtime, { workspaceId, runId: submitted.runId });
  return { row, isNew: submitted.outcome !== "repeated" };
}

function refuseEdit({ parts: [part] }: ChatMessage, { text }: Said): void {
  if (part?.type === "text" && part.text === text) return;
  throw new SuretyError("run_conflict", "A message that was sent can't be changed. Send a new one.");
}

async function answer(
  runtime: Runtime,
  { workspaceId, userId }: Participant,
  questionId: string,
  said: Said,
) {
  const { runId, callId } = parseApprovalId(questionId);
  const command = { message: blocksOf(said.text), messageId: said.id, callId, by: userId };
  const { decision } = await runtime.runs.change({ workspaceId, runId }, (run) =>
    findCall(run, callId) && !run.stopping ? sendMessage(run, command) : NOTHING,
  );
  return decision.events.length > 0;
}

/** Decides an approval that its tool leaves to the user. It may be a child's. */
export async function decideAsUser(
  runtime: Runtime,
  participant: Participant,
  approvalId: string,
  { decision, reason }: ApprovalDecision,
): Promise<RunState> {
  const { workspaceId, userId: by } = participant;
  const { callId } = parseApprovalId(approvalId);
  const { runId } = await askedBy(runtime, participant, approvalId);
  const { run } = await runtime.runs.change({ workspaceId, runId }, (now) => {
    const approval = findCall(now, callId)?.approval;
    if (approval && approval.approver !== "user")
      throw new SuretyError("forbidden", "This call needs an operator's approval, not the user's.");
    return decideApproval(now, { callId, decision, reason, by }, runtime.clock.now());
  });
  return run;
}

/** The run that an approval or a question names, and the participant's turn that it belongs to. */
export async function askedBy(runtime: Runtime, participant: Participant, askId: string) {
  const run = { workspaceId: participant.workspaceId, runId: parseApprovalId(askId).runId };
  if (!Id.safeParse(run.runId).success)
    throw new SuretyError("not_found", "There is no such approval or question.");
  const row = await runtime.store.log.row(run);
  if (row?.userId !== participant.userId) throw unknownRun(run);
  return { runId: run.runId, turn: await ownTurn(runtime, participant, row.rootRunId) };
}

/** Newest first, so that no turn in the queue starts because the one before it has ended. */
export async function cancelTurns(
  runtime: Runtime,
  participant: Participant,
  reason?: string,
): Promise<string[]> {
  const rows = await latestTurns(runtime, participant, MAX_CANCELLED);
  const unfinished = rows.filter(({ status }) => status !== "finished");
  for (const { workspaceId, runId } of unfinished)
    await runtime.runs.change({ workspaceId, runId }, (run) =>
      cancel(run, { by: participant.userId, reason }),
    );
  return unfinished.map(({ runId }) => runId);
}
