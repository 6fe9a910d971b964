import type { Runtime } from "#runtime";
import type { Caller } from "../callers/callers.ts";
import type { Watch } from "./watches.ts";

export const EVENT_STREAM = "text/event-stream";
export const EVENT_STREAM_HEADERS = { "content-type": EVENT_STREAM, "x-accel-buffering": "no" };

/** Keeps proxies from closing a quiet stream, and lets a client tell one that has died. */
const HEARTBEAT_MS = 15_000;
const KEY_CHECK_MS = 5000;

/** JSON has no line breaks, so a run's text can't end a message or start another. */
export const dataLine = (data: unknown) => `data: ${JSON.stringify(data)}\n\n`;

export type Source = {
  opening: string;
  /** Gives an empty text when there is nothing to send, at least once a poll. */
  texts: AsyncIterable<string>;
  /** Comes last, also after a failure. */
  closing?(): string;
};

async function* chunks({ clock, logger }: Runtime, caller: Caller, watch: Watch, source: Source) {
  yield source.opening;
  let sentAt = clock.now();
  let checkedAt = sentAt;
  try {
    for await (const text of source.texts) {
      if (clock.now() - checkedAt >= KEY_CHECK_MS) {
        if (!(await caller.isStillValid())) break;
        checkedAt = clock.now();
      }
      if (!text && clock.now() - sentAt < HEARTBEAT_MS) continue;
      sentAt = clock.now();
      yield text || ":\n\n";
    }
  } catch (err) {
    logger.warn({ err, ...watch.run }, "An event stream broke off");
  }
  if (source.closing) yield source.closing();
}

/** The reader pulls, so nothing piles up for it. After a failure the stream just ends, and the client resumes. */
export function eventStream(runtime: Runtime, caller: Caller, watch: Watch, source: Source) {
  const texts = chunks(runtime, caller, watch, source);
  let cancelled = false;
  return new ReadableStream<Uint8Array>(
    {
      async pull(controller) {
        const { value } = await texts.next();
        if (cancelled) return;
        if (value) return controller.enqueue(Buffer.from(value));
        watch.close();
        controller.close();
      },
      cancel() {
        cancelled = true;
        watch.close();
      },
    },
    { highWaterMark: 0 },
  );
}
