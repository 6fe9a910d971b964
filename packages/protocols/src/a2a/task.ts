import { Artifact, Message, type Part, Task, TaskState } from "@a2a-js/sdk";
import type { Client } from "#client";
import {
  type ArtifactRef,
  artifactsOf,
  type MessageBlock,
  type RunEvent,
  type RunResult,
  textOf,
} from "#contracts";
import { approvalsOf, fold, type RunState, statusOf } from "#state";

const MAX_INLINE_BYTES = 2 ** 20;

const ENDS = {
  completed: TaskState.TASK_STATE_COMPLETED,
  partial: TaskState.TASK_STATE_FAILED,
  failed: TaskState.TASK_STATE_FAILED,
  cancelled: TaskState.TASK_STATE_CANCELED,
};

export const hasEnded = ({ status }: Task) => Object.values(ENDS).some((state) => state === status?.state);

/** What a run or one of its children asks of a person. */
type Ask = { runId: string; callId: string; kind: "question" | "approval"; text: string };

export async function askIn(client: Client, run: RunState): Promise<Ask | undefined> {
  const { runId } = run;
  if (run.result || run.stopping) return undefined;
  const { callId, question } = run.calls.find((call) => call.question !== undefined) ?? {};
  if (callId && question !== undefined) return { runId, callId, kind: "question", text: question };
  const [approval] = approvalsOf(run);
  if (approval)
    return {
      runId,
      callId: approval.callId,
      kind: "approval",
      text: `${approval.tool} waits for approval ${approval.id}.`,
    };
  if (run.input.parent || !hasChildren(run)) return undefined;
  const [child] = (await client.list({ rootRunId: runId, needs: "answer", limit: 1 })).runs;
  return child && child.runId !== runId ? askIn(client, fold(await client.events(child.runId))) : undefined;
}

export const hasChildren = ({ calls }: RunState) => calls.some(({ child }) => child?.runId);

export function stateOf(
  { status, outcome }: { status: string; outcome?: RunResult["outcome"] },
  ask?: Ask["kind"],
): TaskState {
  if (outcome) return ENDS[outcome];
  if (ask)
    return ask === "question" ? TaskState.TASK_STATE_INPUT_REQUIRED : TaskState.TASK_STATE_AUTH_REQUIRED;
  return status === "queued" ? TaskState.TASK_STATE_SUBMITTED : TaskState.TASK_STATE_WORKING;
}

/** A run as a task. `origin` is where a file too large to send can be fetched. */
export async function taskOf(client: Client, events: RunEvent[], origin: string): Promise<Task> {
  const run = fold(events);
  const { runId: id, result } = run;
  const contextId = run.input.conversationId ?? id;
  const said = (role: "USER" | "AGENT", messageId: string, text: string) =>
    Message.fromJSON({ messageId, taskId: id, contextId, role: `ROLE_${role}`, parts: [{ text }] });
  const history = events.flatMap(({ id: eventId, type, data }) => {
    if (type === "run.accepted") return said("USER", data.messageId ?? eventId, textOf(data.request));
    if (type === "message.received") return said("USER", data.messageId ?? eventId, textOf(data.message));
    return type === "input.requested" ? said("AGENT", eventId, data.question) : [];
  });

  const ask = await askIn(client, run);
  const isCompleted = result?.outcome === "completed";
  const note = result ? !isCompleted && textOf(result.finalOutput) : ask?.text;
  return {
    ...Task.fromJSON({ id, contextId }),
    status: {
      state: stateOf({ status: statusOf(run), outcome: result?.outcome }, ask?.kind),
      message: note ? said("AGENT", `${ask?.runId ?? id}.${ask?.callId ?? "end"}`, note) : undefined,
      timestamp: new Date(run.lastEventAt).toISOString(),
    },
    artifacts: isCompleted ? await deliverablesOf(client, result, origin) : [],
    history,
    metadata: result && {
      outcome: result.outcome,
      stopReason: result.stopReason,
      assurance: result.assurance,
      proof: result.proof,
    },
  };
}

async function deliverablesOf(client: Client, result: RunResult, origin: string): Promise<Artifact[]> {
  const { finalOutput, output, deliverables, patch } = result;
  const answer =
    output === undefined ? { text: textOf(finalOutput) } : { data: output, mediaType: "application/json" };
  const files = [...artifactsOf(finalOutput), ...deliverables, ...(patch ? [patch.artifact] : [])];
  async function fileOf({ sha256, name, mediaType, bytes }: ArtifactRef, index: number) {
    const content =
      bytes > MAX_INLINE_BYTES
        ? { url: `${origin}/v1/artifacts/${sha256}` }
        : { raw: Buffer.from(await client.artifacts.download(sha256)).toString("base64") };
    return { artifactId: `file-${index + 1}`, name, parts: [{ ...content, filename: name, mediaType }] };
  }
  const all = [
    { artifactId: "answer", name: "answer", parts: [answer] },
    ...(await Promise.all(files.map(fileOf))),
  ];
  return all.map((artifact) => Artifact.fromJSON(artifact));
}

/** A file by URL is refused: the gateway fetches nothing that a caller names. */
export async function blockOf(
  client: Client,
  { content, filename, mediaType }: Part,
): Promise<MessageBlock | undefined> {
  if (content?.$case === "text") return { type: "text", text: content.value };
  if (content?.$case === "data") return { type: "text", text: JSON.stringify(content.value) };
  if (content?.$case !== "raw") return undefined;
  const about = { mediaType: mediaType || "application/octet-stream", name: filename || undefined };
  return { type: "artifact", artifact: await client.artifacts.upload(content.value, about) };
}
