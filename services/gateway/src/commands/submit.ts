import { brief, messageOf, parseJson, parseUserData, refuseInexactToolData, SuretyError } from "#base";
import { MAX_INPUT_BYTES, RunInput } from "#contracts";
import { type Runtime, validTraceparent } from "#runtime";
import type { AcceptSettings } from "../settings.ts";
import { accept } from "./accept.ts";

/* The one way in for a RunInput, over HTTP or NATS: `readJson`, then `submit`. */

export function tooLarge(what: string, maxBytes: number, remedy: string): SuretyError {
  return new SuretyError("too_large", `The ${what} is over the limit of ${maxBytes} bytes. ${remedy}`);
}

export const inputTooLarge = () =>
  tooLarge("message", MAX_INPUT_BYTES, "Upload long content as an artifact, and attach it.");

const utf8 = new TextDecoder("utf-8", { fatal: true });

export function readJson(bytes: Uint8Array, maxBytes = MAX_INPUT_BYTES): unknown {
  if (bytes.length > maxBytes) throw inputTooLarge();
  try {
    return parseJson(utf8.decode(bytes), refuseInexactToolData);
  } catch (error) {
    if (error instanceof SuretyError) throw error;
    const problem = brief(messageOf(error), 200);
    throw new SuretyError("invalid_input", `The message is not JSON in UTF-8: ${problem}.`);
  }
}

/** What the route or subject tells: the workspace for certain, and perhaps what an input may leave out. */
export type Sender = { workspaceId: string; userId?: string; runId?: string; traceparent?: unknown };

export async function submit(runtime: Runtime, settings: AcceptSettings, sender: Sender, data: unknown) {
  const input = parseUserData(RunInput, data, "RunInput");
  const { workspaceId = sender.workspaceId, userId = sender.userId, runId = sender.runId } = input;
  if (workspaceId !== sender.workspaceId) {
    throw new SuretyError(
      "forbidden",
      `"workspaceId" is "${workspaceId}", but the input was sent to "${sender.workspaceId}". Leave the field out.`,
    );
  }
  if (!userId) throw new SuretyError("invalid_input", 'Invalid RunInput: "userId" is missing.');
  if (!runId) {
    throw new SuretyError(
      "invalid_input",
      'Invalid RunInput: "runId" is missing. Give one, or send a CloudEvent, so that a redelivery starts no second run.',
    );
  }
  const identity = { workspaceId, userId, runId };
  return accept(runtime, settings, identity, input, validTraceparent(sender.traceparent));
}
