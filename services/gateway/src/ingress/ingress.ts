import { parseUserData, SuretyError, wholeCharacters } from "#base";
import { Id, type Rejection, SignalMessage } from "#contracts";
import type { InputMessage, PublicSubjects, Runtime, Subscription } from "#runtime";
import { sendSignal } from "../commands/signal.ts";
import { submit } from "../commands/submit.ts";
import type { AcceptSettings } from "../settings.ts";
import { runIdIn, textAt, unwrap } from "./envelope.ts";

const SLOTS = 64;
/** How often an input may meet an error that is not the store's before it is given up. */
const MAX_DELIVERIES = 5;
/** Escaping can make a character six bytes, and a rejection must stay below NATS's limit of 1 MB. */
const MAX_ORIGINAL_CHARS = 128 * 1024;

type Kind = "input" | "signal";

/** Takes RunInputs and signals from NATS. Each ends in the log or as a rejection, and stays in its stream until then. */
export function startIngress(runtime: Runtime, settings: AcceptSettings, nats: PublicSubjects): Subscription {
  const workspaces = new Set<string>();
  const lines = new Map<string, Promise<unknown>>();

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

  /** Messages are taken side by side, but a conversation's turns, and a run's signals, as they were published. */
  async function inTurn(line: string | undefined, job: () => Promise<unknown>) {
    if (line === undefined) return job();
    const turn = lines.get(line)?.then(job, job) ?? job();
    lines.set(line, turn);
    return turn.finally(() => lines.get(line) === turn && lines.delete(line));
  }

  async function takeInput(message: InputMessage): Promise<void> {
    const { workspaceId } = message;
    const { data, runId, traceparent } = unwrap(message.body);
    const sender = { workspaceId, runId, traceparent: traceparent ?? message.traceparent };
    const conversationId = textAt(data, "conversationId", "conversation_id");
    await inTurn(conversationId && `conversation ${workspaceId}/${conversationId}`, async () => {
      await checkWorkspace(workspaceId);
      await submit(runtime, settings, sender, data);
    });
  }

  async function takeSignal({ workspaceId, body }: InputMessage): Promise<void> {
    const { runId, ...signal } = parseUserData(SignalMessage, unwrap(body).data, "signal");
    await inTurn(`run ${workspaceId}/${runId}`, async () => {
      await checkWorkspace(workspaceId);
      await sendSignal(runtime, { workspaceId, runId }, { ...signal, by: "NATS" });
    });
  }

  const rejecting = (kind: Kind, take: (message: InputMessage) => Promise<void>) => (message: InputMessage) =>
    take(message).catch(async (error: unknown) => {
      const { workspaceId } = message;
      const refusal = refusalFor(error, message);
      const runId = runIdIn(message.body);
      const level = refusal === error ? "warn" : "error";
      runtime.logger[level](
        { workspaceId, runId, err: refusal.cause },
        `Rejected ${kind === "signal" ? "a signal" : "an input"}: ${refusal.message}`,
      );
      const rejected = { ...rejection(message, runId, refusal), ...(kind === "signal" && { of: kind }) };
      await nats.publishRejection(workspaceId, JSON.stringify(rejected satisfies Rejection));
    });

  const parts = [
    nats.takeInputs(SLOTS, rejecting("input", takeInput)),
    nats.takeSignals(SLOTS, rejecting("signal", takeSignal)),
  ];
  return {
    async stop() {
      await Promise.all(parts.map((part) => part.stop()));
    },
  };
}

/** Throws for what is not the input's fault, so that it is delivered again. */
function refusalFor(error: unknown, { deliveries }: InputMessage): SuretyError {
  if (error instanceof SuretyError) {
    if (error.code === "unavailable" || error.code === "newer_event") throw error;
    // A signal can overtake its run's input, which comes through another stream.
    if (error.code === "unknown_run" && deliveries < MAX_DELIVERIES) throw error;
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
