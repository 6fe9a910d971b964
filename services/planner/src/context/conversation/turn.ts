import { LRUCache } from "lru-cache";
import { type PromptMessage, ROOT_TASK, type RunEvent, upcast } from "#contracts";
import { nameOf, type RunRow, type Runtime } from "#runtime";
import {
  describeArtifact,
  describeBlocks,
  eventsOf,
  transcriptOf,
  userSays,
  type Write,
  writesAmong,
} from "#state";
import { paragraphs } from "../../text/quote.ts";

/** All that a later turn can be told of an earlier one. Each of `writes` is a call among the messages. */
export type Turn = { messages: PromptMessage[]; writes: Write[] };

const NO_ANSWER = "(This turn was stopped before it had an answer.)";
const NOT_YET = "(This is still under way.)";

const caches = new WeakMap<Runtime, LRUCache<string, Turn>>();

/** Every later turn asks for it again, so it is kept for as long as its run gets no new event. */
export async function readTurn(runtime: Runtime, row: RunRow, namesUser: boolean): Promise<Turn> {
  const cache = caches.get(runtime) ?? new LRUCache<string, Turn>({ maxSize: 16 * 1024 * 1024 });
  caches.set(runtime, cache);
  const key = [nameOf(row), row.seq, row.updatedAt, namesUser].join(" ");
  const known = cache.get(key);
  if (known) return known;

  const { log } = runtime.store;
  const read = async (run: RunRow) => (await log.read(run)).map((event) => upcast(event));
  const events = await read(row);
  const tree = events.some(({ type }) => type === "child.started")
    ? await log.list({ workspaceId: row.workspaceId, rootRunId: row.runId, oldestFirst: true, limit: 1_000 })
    : [];
  const children = await Promise.all(tree.filter(({ parentRunId }) => parentRunId).map(read));
  const turn = turnOf(events, children, namesUser);
  // A child gets news without an event in the turn's own run.
  const isSettled = children.length === 0 || (row.outcome && !turn.writes.some(({ isUnknown }) => isUnknown));
  if (isSettled) cache.set(key, turn, { size: JSON.stringify(turn).length });
  return turn;
}

/** Its request, what its model did and was told, the writes of its tasks and children, and its answer. */
export function turnOf(events: RunEvent[], children: RunEvent[][], namesUser: boolean): Turn {
  const [accepted] = eventsOf(events, "run.accepted");
  // It was purged a moment ago.
  if (!accepted) return { messages: [], writes: [] };
  const { userId, request, attachments = [] } = accepted.data;
  const [finished] = eventsOf(events, "run.finished");
  const end = finished?.seq ?? events.length;

  const steps = messagesIn(events.slice(0, end));
  // The result's own answer takes its place, since one that failed its checks never reached the user.
  if (steps.at(-1)?.role === "assistant") steps.pop();
  const shown = new Set(steps.flatMap((message) => (message.role === "tool" ? message.callId : [])));
  const writes = [events, ...children].flatMap((history) =>
    writesAmong(history).map((write) => ({ ...write, callId: idIn(history, write.callId) })),
  );
  const asked = paragraphs(
    namesUser && `From the user ${JSON.stringify(userId)}:`,
    describeBlocks(request),
    ...attachments.map(describeArtifact),
  );
  const answer = finished ? describeBlocks(finished.data.result.finalOutput) || NO_ANSWER : NOT_YET;
  const messages: PromptMessage[] = [
    userSays(asked),
    ...steps,
    ...writes.filter(({ callId }) => !shown.has(callId)).flatMap(asCall),
    { role: "assistant", text: answer, calls: [] },
    ...messagesIn(events.slice(end)),
  ];
  return { messages, writes };
}

/** Each run counts its calls from 1. */
const idIn = (events: RunEvent[], callId: string) => `${events[0]?.runId}.${callId}`;

/** Without reasoning and providers' ids, which another model may refuse, and which none needs after a turn. */
function messagesIn(events: RunEvent[]): PromptMessage[] {
  const messages = transcriptOf(events, ROOT_TASK).turns.flatMap((step) => step.messages);
  return messages.map((message): PromptMessage => {
    if (message.role === "user") return message;
    if (message.role === "tool") {
      const isOpen = events.at(-1)?.type !== "run.finished" && message.text === "";
      return { role: "tool", callId: idIn(events, message.callId), text: isOpen ? NOT_YET : message.text };
    }
    const calls = message.calls.map(({ callId, name, arguments: args }) => ({
      callId: idIn(events, callId),
      name,
      arguments: args,
    }));
    return { role: "assistant", text: message.text, calls };
  });
}

function asCall({ callId, tool, arguments: args, observation }: Write): PromptMessage[] {
  return [
    { role: "assistant", text: "", calls: [{ callId, name: tool, arguments: args }] },
    { role: "tool", callId, text: observation },
  ];
}
