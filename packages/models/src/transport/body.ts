import { finished, type Readable } from "node:stream";
import { StringDecoder } from "node:string_decoder";
import type { ModelError } from "#contracts";
import type { Watchdog } from "./watchdog.ts";

/** `finished`: the model has stopped, but usage may follow. `closed`: nothing more is of use. */
export type Progress = "open" | "finished" | "closed";

/** How long a body may stay open after its end marker. One that closes in time leaves its connection for reuse. */
const LINGER_MS = 1000;

/** `cutOff` says why reading stopped before the body's end. */
export type ReceivedBody = { text: string; cutOff?: ModelError };

/** Hands a body's text to `feed` as it arrives, until the body ends or `feed` has had all it needs. */
export function readBody(
  body: Readable,
  watchdog: Watchdog,
  maxBytes: number,
  feed: (piece: string) => Progress,
): Promise<ReceivedBody> {
  const decoder = new StringDecoder("utf8");
  let text = "";
  let bytes = 0;

  return new Promise((resolve) => {
    function read(chunk: Buffer) {
      bytes += chunk.length;
      if (bytes > maxBytes) {
        return watchdog.stop({ code: "bad_generation", message: `The reply grew beyond ${maxBytes} bytes.` });
      }
      const piece = decoder.write(chunk);
      text += piece;
      const progress = feed(piece);
      if (progress === "closed") leave();
      else watchdog.heard(progress === "finished");
    }

    function leave() {
      body.off("data", read).resume();
      const linger = setTimeout(() => body.destroy(), LINGER_MS).unref();
      body.once("close", () => clearTimeout(linger));
      resolve({ text });
    }

    watchdog.heard();
    body.on("data", read);
    finished(body, (error) => {
      const dropped = error && {
        code: "incomplete" as const,
        message: "The connection dropped in mid-reply.",
      };
      resolve({ text, cutOff: watchdog.verdict ?? dropped ?? undefined });
    });
  });
}
