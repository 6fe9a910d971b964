import { ReadBuffer, STDIO_DEFAULT_MAX_BUFFER_SIZE } from "@modelcontextprotocol/client";
import type { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { type EventSourceMessage, EventSourceParserStream } from "eventsource-parser/stream";
import { parseJson } from "#base";

/* The protocol's library reads messages with JSON.parse, so long numbers in a result are quoted before it does. */

const NEWLINE = 0x0a;

function keepDigits(message: string): string {
  if (!message.includes('"structuredContent"')) return message;
  try {
    const exact = parseJson(message, (digits, path) =>
      path.includes("structuredContent") ? digits : Number(digits),
    );
    return JSON.stringify(exact);
  } catch {
    // The library decides what becomes of a message that is not JSON.
    return message;
  }
}

export async function exactFetch(url: string | URL, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, init);
  const type = response.headers.get("content-type") ?? "";
  if (!response.ok || !response.body) return response;
  if (/^application\/json/i.test(type)) return new Response(keepDigits(await response.text()), response);
  return /^text\/event-stream/i.test(type) ? new Response(exactEvents(response.body), response) : response;
}

function exactEvents(body: ReadableStream): ReadableStream<Uint8Array> {
  let write = (_: string) => {};
  const writer = new TransformStream<EventSourceMessage, string>({
    start(controller) {
      write = (text) => controller.enqueue(text);
    },
    transform({ id, event, data }) {
      const lines = [
        ...(id === undefined ? [] : [`id: ${id}`]),
        ...(event === undefined ? [] : [`event: ${event}`]),
        ...keepDigits(data)
          .split("\n")
          .map((line) => `data: ${line}`),
      ];
      write(`${lines.join("\n")}\n\n`);
    },
  });
  return body
    .pipeThrough(new TextDecoderStream())
    .pipeThrough(new EventSourceParserStream({ onRetry: (ms) => write(`retry: ${ms}\n`) }))
    .pipeThrough(writer)
    .pipeThrough(new TextEncoderStream());
}

/** The transport has no option for its buffer. The test of a long id over stdio shows that this still holds. */
export function withExactLines(transport: StdioClientTransport): StdioClientTransport {
  return Object.assign(transport, { _readBuffer: new ExactReadBuffer() });
}

class ExactReadBuffer extends ReadBuffer {
  #partial: Buffer[] = [];
  #bytes = 0;

  override append(chunk: Buffer): void {
    const end = chunk.lastIndexOf(NEWLINE) + 1;
    if (end > 0) {
      const lines = Buffer.concat([...this.#partial, chunk.subarray(0, end)]).toString();
      this.#partial = [];
      this.#bytes = 0;
      super.append(Buffer.from(lines.split("\n").map(keepDigits).join("\n")));
    }
    this.#partial.push(chunk.subarray(end));
    this.#bytes += chunk.length - end;
    if (this.#bytes <= STDIO_DEFAULT_MAX_BUFFER_SIZE) return;
    this.clear();
    throw new Error(`A message is over ${STDIO_DEFAULT_MAX_BUFFER_SIZE} bytes.`);
  }

  override clear(): void {
    this.#partial = [];
    this.#bytes = 0;
    super.clear();
  }
}
