import { canonicalJson, SuretyError } from "#base";
import type { EventData } from "#contracts";
import { type Decide, NOTHING, type Runs } from "#runtime";
import { eventsOf, findCall, ownEvents, type RunState } from "#state";
import { decideApproval, resolveEffect, sendMessage } from "./operate.ts";

/*
 * A caller whose reply was lost sends the command again, and by then the state may have forgotten its call.
 * The log still tells a repeat, which succeeds and changes nothing, from a command that comes too late.
 */

type Log = Pick<Runs, "history">;

const historyOf = async (runs: Log, run: RunState) => ownEvents(await runs.history(run, 1));

export function decideOnce(
  runs: Log,
  command: Parameters<typeof decideApproval>[1],
  now: () => number,
): Decide {
  return async (run) => {
    const approval = findCall(run, command.callId)?.approval;
    const decided = approval
      ? approval.decided
      : eventsOf(await historyOf(runs, run), "approval.decided").findLast(
          ({ data }) => data.callId === command.callId,
        )?.data;
    if (!decided || decided.decision === "expired") return decideApproval(run, command, now());
    if (decided.decision === command.decision) return NOTHING;
    const stands = decided.decision === "approve" ? "approved" : "denied";
    throw new SuretyError("not_open", `This approval is not open: it was ${stands}, and that stands.`);
  };
}

export function resolveOnce(runs: Log, command: Parameters<typeof resolveEffect>[1]): Decide {
  return async (run) => {
    const { callId, outcome, note } = command;
    const effect = run.unknown.find((unknown) => unknown.callId === callId);
    if (effect && !effect.isContradicted) return resolveEffect(run, command);

    const history = await runs.history(run, 1);
    const known = eventsOf(history, "effect.resolved").findLast(({ data }) => data.callId === callId)?.data;
    if (!known) return resolveEffect(run, command);
    const isDone = known.outcome === "done";
    const agrees = isDone === (outcome === "done");
    if (agrees) return effect ? resolveEffect(run, command) : NOTHING;

    const stands = `Call ${callId} ${isDone ? "took" : "did not take"} effect, says ${known.by}.`;
    if (!effect) throw new SuretyError("not_open", `${stands} That stands.`);
    // A copy of the word that was contradicted must not close the contradiction unseen.
    const decision = resolveEffect(run, command);
    const said = new Set(history.map(({ data }) => canonicalJson(data)));
    if (note && !said.has(canonicalJson(decision.events[0]?.data))) return decision;
    throw new SuretyError("not_open", `${stands} To overrule that, say why in a new note.`);
  };
}

/** A message is known by its `messageId`, and an answer also by its question. */
export function sendOnce(runs: Log, command: EventData<"message.received">): Decide {
  return async (run) => {
    const { messageId, callId, message } = command;
    if (messageId === undefined && callId === undefined) return sendMessage(run, command);
    const earlier = eventsOf(await historyOf(runs, run), "message.received").find(({ data }) =>
      messageId === undefined ? data.callId === callId : data.messageId === messageId,
    );
    const isSameQuestion = callId === undefined || earlier?.data.callId === callId;
    if (earlier && isSameQuestion && canonicalJson(earlier.data.message) === canonicalJson(message))
      return NOTHING;
    if (!earlier || messageId === undefined) return sendMessage(run, command);
    throw new SuretyError("run_conflict", "This messageId is taken by another message. Use a new id.");
  };
}
