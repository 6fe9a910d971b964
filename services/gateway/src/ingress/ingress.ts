import { SuretyError, wholeCharacters } from "#base";
import { Id, type Rejection } from "#contracts";
import type { InputMessage, PublicSubjects, Runtime, Subscription } from "#runtime";
import type { AcceptSettings } from "../commands/accept.ts";
import { submit } from "../commands/submit.ts";
import { runIdIn, textAt, unwrap } from "./envelope.ts";

const SLOTS = 64;
/** How often an input may meet an error that is not the store's before it is given up. */
const MAX_DELIVERIES = 5;
/** Escaping can make a character six bytes, and a rejection must stay below NATS's limit of 1 MB. */
const MAX_ORIGINAL_CHARS = 128 * 1024;

/** Takes RunInputs from NATS. Each ends as a run or as a rejection, and stays in its stream until then. */
export function startIngress(runtime: Runtime, settings: AcceptSettings, nats: PublicSubjects): Subscription {
  const workspaces = new Set<string>();
  const conversations = new Map<string, Promise<unknown>>();

  async function checkWorkspace(id: string) {
    if (workspaces.has(id)) return;
    if (!Id.safeParse(id).success || !(await runtime.store.tenants.hasWorkspace(id))) {
      throw new SuretyError(
        "unknown_workspace",
        `There is no workspace "${id}". Check the subject, or create it.`,
      );
    }
    workspaces.add(id);
  }

  /** Inputs are taken side by side, but the turns of a conversation must be accepted as they were published. */
  async function inTurn(conversation: string | undefined, job: () => Promise<unknown>) {
    if (conversation === undefined) return job();
    const turn = conversations.get(conversation)?.then(job, job) ?? job();
    conversations.set(conversation, turn);
    return turn.finally(() => conversations.get(conversation) === turn && conversations.delete(conversation));
  }

  return nats.takeInputs(SLOTS, async (message) => {
    const { workspaceId } = message;
    try {
      const { data, runId, traceparent } = unwrap(message.body);
      const sender = { workspaceId, runId, traceparent: traceparent ?? message.traceparent };
      const conversationId = textAt(data, "conversationId", "conversation_id");
      await inTurn(conversationId && `${workspaceId}/${conversationId}`, async () => {
        await checkWorkspace(workspaceId);
        await submit(runtime, settings, sender, data);
      });
    } catch (error) {
      const refusal = refusalFor(error, message);
      const runId = runIdIn(message.body);
      const level = refusal === error ? "warn" : "error";
      runtime.logger[level](
        { workspaceId, runId, err: refusal.cause },
        `Rejected an input: ${refusal.message}`,
      );
      await nats.publishRejection(workspaceId, JSON.stringify(rejection(message, runId, refusal)));
    }
  });
}

/** Throws for what is not the input's fault, so that it is delivered again. */
function refusalFor(error: unknown, { deliveries }: InputMessage): SuretyError {
  if (error instanceof SuretyError) {
    if (error.code === "unavailable" || error.code === "newer_event") throw error;
    return error;
  }
  if (deliveries < MAX_DELIVERIES) throw error;
  return new SuretyError(
    "internal_error",
    "The gateway keeps failing on this input. Its log has the cause.",
    { cause: error },
  );
}

function rejection(
  { workspaceId, body }: InputMessage,
  runId: string | undefined,
  refusal: SuretyError,
): Rejection {
  const text = Buffer.from(body).toString();
  const truncated = text.length > MAX_ORIGINAL_CHARS || undefined;
  const original = wholeCharacters(text.slice(0, MAX_ORIGINAL_CHARS));
  return { workspaceId, runId, code: refusal.code, detail: refusal.message, original, truncated };
}
