import { parseUserData, SuretyError } from "#base";
import { type ApprovalDecision, blocksOf, RunInput } from "#contracts";
import type { RunRow, Runtime } from "#runtime";
import type { Shared } from "../http/route.ts";
import type { AcceptSettings } from "../settings.ts";
import { askedBy, decideAsUser, type Said, say } from "./commands.ts";
import type { Participant } from "./participant.ts";
import { latestTurns } from "./read.ts";

/** All that is taken from a client's request. The history that comes with it is never read. */
export type Received = { decisions: (ApprovalDecision & { approvalId: string })[]; messages: Said[] };

/** `messageId` names a reply, or the message that it answers. Without it, the turn's last reply is meant. */
export type Target = { row: RunRow; messageId?: string };

/** Carries it out, and says which reply the client is to read. With nothing to do, that is the latest. */
export async function receive(
  { runtime, settings }: Shared,
  participant: Participant,
  { decisions, messages }: Received,
): Promise<Target | undefined> {
  let target: Target | undefined;
  for (const { approvalId, ...decision } of decisions) {
    target = { row: (await askedBy(runtime, participant, approvalId)).turn };
    await decideAsUser(runtime, participant, approvalId, decision).catch(unlessClosed);
  }
  for (const said of messages) {
    target = { row: (await say(runtime, settings, participant, said)).row, messageId: said.id };
  }
  if (target) return target;
  const [row] = await latestTurns(runtime, participant, 1);
  return row && { row };
}

/** A page may be behind. The reply shows it what became of the call. */
function unlessClosed(error: unknown): void {
  if (!(error instanceof SuretyError && error.code === "not_open")) throw error;
}

/** A RunInput from a token's holder. Its `runId` only names the message, so it can't take or probe another's. */
export async function submitAsUser(
  runtime: Runtime,
  settings: AcceptSettings,
  holder: Participant,
  data: unknown,
) {
  const { request, runId, messageId, locale, onBusy, ...rest } = parseUserData(RunInput, data, "RunInput");
  const fixed: Record<string, unknown> = holder;
  const chosen = Object.entries(rest).find(([name, value]) => value !== fixed[name]);
  if (chosen)
    throw new SuretyError("forbidden", `A conversation token can't choose "${chosen[0]}". Leave it out.`);
  const said = { id: messageId ?? runId ?? runtime.newId(), text: textIn(blocksOf(request)), locale };
  const { row, isNew } = await say(runtime, settings, { ...holder, onBusy: holder.onBusy ?? onBusy }, said);
  return { runId: row.runId, outcome: isNew ? "accepted" : "repeated" };
}

/** A user who could name an artifact could have the model read out any of the workspace's. */
export function requireText(parts: readonly { type: string }[]): void {
  if (parts.some(({ type }) => type !== "text" && !type.startsWith("data-")))
    throw new SuretyError("invalid_input", "A chat message can hold only text. Send it without files.");
}

/** The text of a user's message, from parts that all protocols write alike. */
export function textIn(parts: readonly { type: string; text?: unknown }[]): string {
  requireText(parts);
  const text = parts.flatMap(({ text }) => (typeof text === "string" ? text : [])).join("\n\n");
  if (text.trim()) return text;
  throw new SuretyError("invalid_input", "The message is empty. Give some text.");
}
