import type { Context } from "hono";
import type { RunResult } from "#contracts";
import { keyOf, type Runtime } from "#runtime";
import type { Ask, ChatMessage, ChatPart, ChatTurn } from "#state";
import type { Caller } from "../callers/callers.ts";
import type { Shared } from "../http/route.ts";
import { Follower } from "../watch/follow.ts";
import { dataLine, EVENT_STREAM_HEADERS, eventStream } from "../watch/sse.ts";
import { addChildren, addEvent, readTurn } from "./read.ts";
import type { Target } from "./receive.ts";

/** What answers one of the user's messages. `before` are the turn's messages up to that one. */
export type Reply = { runId: string; id: string; before: ChatMessage[]; parts: ChatPart[]; ending?: Ending };

export type Ending =
  | { type: "finished"; result: RunResult }
  | { type: "awaits_user"; asks: Ask[] }
  /** A client has sent another message, and reads the rest as the reply to that. */
  | { type: "handed_over" }
  | { type: "asleep" }
  | { type: "broke_off" };

export const BROKE_OFF = "The connection was lost, and the turn goes on. Resume to read the rest.";

/** Puts one reply into a protocol. `shown` are its parts as the client then has them. */
export type Encoder<Chunk = unknown> = {
  headers?: Record<string, string>;
  /** What follows the last chunk. */
  trailer?: string;
  /** The part as the client has it from an earlier stream, if it does. */
  had(part: ChatPart): ChatPart | undefined;
  open(shown: Iterable<ChatPart>): Chunk[];
  change(part: ChatPart, before: ChatPart | undefined, shown: Iterable<ChatPart>): Chunk[];
  close(ending: Ending): Chunk[];
};

export function replyOf(turn: ChatTurn, messageId: string | undefined): Reply {
  const { runId, messages, result } = turn;
  const named = messages.findIndex(({ id }) => id === messageId);
  const start = named < 0 ? messages.length - 1 : named + Number(messages[named]?.role === "user");
  const later = messages.slice(start);
  const next = later.findIndex(({ fromClient }) => fromClient);
  const parts = (next < 0 ? later : later.slice(0, next)).flatMap(({ role, parts }) =>
    role === "assistant" ? parts : [],
  );
  const reply = { runId, id: later[0]?.id ?? runId, before: messages.slice(0, start), parts };
  if (next >= 0) return { ...reply, ending: { type: "handed_over" } };
  if (result) return { ...reply, ending: { type: "finished", result } };
  if (turn.isAway) return { ...reply, ending: { type: "asleep" } };
  return turn.awaitsUser ? { ...reply, ending: { type: "awaits_user", asks: turn.asks } } : reply;
}

/** Streams a reply from its start until it needs the user, sleeps or ends. A client that leaves stops nothing. */
export async function streamReply(
  { runtime, watches, http, caller }: Shared & { http: Context; caller: Caller },
  { row, messageId }: Target,
  encoderFor: (reply: Reply) => Encoder | Promise<Encoder>,
): Promise<Response> {
  const watch = watches.open(caller, keyOf(row), http.req.raw.signal);
  try {
    const follower = new Follower(runtime, watch);
    const turn = await readTurn(runtime, row);
    const first = replyOf(turn, messageId);
    const encoder = await encoderFor(first);
    const shown = new Map(
      first.parts.flatMap((part) => encoder.had(part) ?? []).map((part) => [part.id, part]),
    );
    let ending: Ending = { type: "broke_off" };

    async function* texts() {
      for await (const reply of versionsOf(runtime, row.workspaceId, follower, turn, first)) {
        const changed = reply.parts.filter((part) => shown.get(part.id) !== part);
        yield lines(
          changed.flatMap((part) => {
            const before = shown.get(part.id);
            return encoder.change(part, before, shown.set(part.id, part).values());
          }),
        );
        if (reply.ending) return void (ending = reply.ending);
      }
    }
    const stream = eventStream(runtime, caller, watch, {
      opening: lines(encoder.open(shown.values())),
      texts: texts(),
      closing: () => lines(encoder.close(ending)) + (encoder.trailer ?? ""),
    });
    return http.body(stream, 200, { ...EVENT_STREAM_HEADERS, ...encoder.headers });
  } catch (error) {
    watch.close();
    throw error;
  }
}

export const lines = (chunks: unknown[]) => chunks.map(dataLine).join("");

/** The reply as it is now, and then after each batch. Children are looked at once a poll. */
async function* versionsOf(
  runtime: Runtime,
  workspaceId: string,
  follower: Follower,
  turn: ChatTurn,
  first: Reply,
): AsyncGenerator<Reply, void> {
  yield first;
  for await (const batch of follower.batches({ status: "running" }, turn.seqOf(turn.runId))) {
    for (const message of batch) {
      if ("seq" in message) await addEvent(runtime, turn, message);
      else turn.addDelta(message.data);
    }
    if (!follower.isAtEnd) continue;
    if (batch.every((message) => "seq" in message)) await addChildren(runtime, workspaceId, turn);
    yield replyOf(turn, first.id);
  }
}
