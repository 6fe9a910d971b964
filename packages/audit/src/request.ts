import { hash } from "node:crypto";
import { messageOf, SuretyError } from "#base";
import type { RunEvent } from "#contracts";
import { encodeRequest } from "#models";
import { rebuildPrompt } from "#state";

export type ReadArtifact = (sha256: string) => Promise<Uint8Array>;

export const sha256 = (content: string | Uint8Array) => hash("sha256", content);

export const asText =
  (read: ReadArtifact) =>
  async (name: string, as: "utf8" | "base64" = "utf8") =>
    Buffer.from(await read(name)).toString(as);

export function requestsOf(history: readonly RunEvent[]): RunEvent<"model.requested">[] {
  return history.filter((event) => event.type === "model.requested");
}

/** The body of the run's nth model request, from 1. It is returned only if it has the hash of what was sent. */
export async function rebuildRequest(history: readonly RunEvent[], n: number, read: ReadArtifact) {
  const requests = requestsOf(history);
  const requested = requests.find(({ data }) => data.request === n);
  if (requested) return rebuildBody(requested, history, read);
  const known = requests.length > 0 ? `Give a number from 1 to ${requests.length}.` : "It has made none.";
  throw new SuretyError("not_found", `Run ${history[0]?.runId} has no model request ${n}. ${known}`);
}

export async function rebuildBody(
  requested: RunEvent<"model.requested">,
  history: readonly RunEvent[],
  read: ReadArtifact,
): Promise<string> {
  const { request, manifest } = requested.data;
  const damaged = (cause: string) =>
    new SuretyError("damaged_record", `Request ${request} can't be rebuilt as it was sent: ${cause}`);
  let body: string;
  try {
    const { encoding, prompt } = await rebuildPrompt(requested, history, asText(read));
    body = encodeRequest(encoding, prompt);
  } catch (error) {
    if (error instanceof SuretyError && error.code !== "unknown_artifact") throw error;
    throw damaged(messageOf(error));
  }
  if (sha256(body) === manifest.bodySha256) return body;
  throw damaged("it has another hash, so an event or an artifact that it was made of has changed.");
}
