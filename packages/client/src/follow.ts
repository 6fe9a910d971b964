import { createParser } from "eventsource-parser";
import type { DeltaMessage } from "#contracts";
import { Backoff } from "./backoff.ts";
import { Deadline } from "./deadline.ts";
import { path, type Transport } from "./transport.ts";

export type FollowOptions = {
  /** Starts after the event with this `seq`. */
  after?: number;
  signal?: AbortSignal;
};

/** The gateway sends a comment every 15 s, so a stream that is silent for this long is dead. */
const SILENCE_MS = 45_000;
const NOTHING_LEFT = 204;

/** Every event once and in order, across any number of connections, until the run has ended. */
export async function* follow<Event extends { seq: number; type: string }>(
  transport: Transport,
  runId: string,
  { after = 0, signal }: FollowOptions = {},
): AsyncGenerator<Event | DeltaMessage, void> {
  let backoff = new Backoff(transport.retryMs, signal);
  let finished = false;
  while (!finished) {
    const deadline = new Deadline(SILENCE_MS, signal);
    try {
      const call = {
        path: path`runs/${runId}/events`,
        query: { after },
        headers: { accept: "text/event-stream" },
      };
      const response = await transport.open(call, deadline.signal);
      if (response.status === NOTHING_LEFT || !response.body) return;
      for await (const batch of batchesIn(response.body, deadline)) {
        backoff = new Backoff(transport.reconnectMs, signal);
        for (const data of batch) {
          const message = JSON.parse(data) as Event | DeltaMessage;
          if ("seq" in message) after = message.seq;
          finished ||= message.type === "run.finished";
          yield message;
        }
      }
      if (!finished) throw new Error("it ended the stream early");
    } catch (error) {
      if (!finished) await backoff.pauseOrThrow(transport.explain(error));
    } finally {
      deadline.end();
    }
  }
}

/** The messages that each chunk completes. A reader is used because Safari can't iterate over a stream. */
async function* batchesIn(body: ReadableStream<Uint8Array>, deadline: Deadline): AsyncGenerator<string[]> {
  const batch: string[] = [];
  const parser = createParser({ onEvent: ({ data }) => batch.push(data) });
  const utf8 = new TextDecoder();
  const reader = body.getReader();
  try {
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      parser.feed(utf8.decode(chunk.value, { stream: true }));
      // The time that the caller spends on a message is not the gateway's silence.
      deadline.hold();
      yield batch.splice(0);
      deadline.renew();
    }
  } finally {
    await reader.cancel().catch(() => {});
  }
}
