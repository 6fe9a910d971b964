import { setTimeout as sleep } from "node:timers/promises";

/** A string for `arguments` is sent as it is, so it can be broken JSON. */
export type ScriptedCall = { name: string; arguments: unknown; id?: string };

export type ScriptedUsage = {
  inputTokens: number;
  outputTokens: number;
  cachedTokens?: number;
  cacheWriteTokens?: number;
};

/** After the bytes, the server closes the body, keeps it open in silence, or drops the connection. */
export type BodyEnd = "close" | "stall" | "drop";

type Timing = {
  /** Runs when the request has arrived. The reply waits for it. */
  wait?: () => Promise<unknown>;
  /** Runs before each chunk of a streamed reply, which waits for it. */
  pace?: (chunk: string | Uint8Array) => Promise<unknown>;
  end?: BodyEnd;
};

export type ReplyTurn = Timing & {
  kind: "reply";
  text: string;
  calls: ScriptedCall[];
  finish?: "length" | "content_filter";
  /** By default estimated from the request and the reply. With null, none is reported. */
  usage?: ScriptedUsage | null;
  /** The body stops short of the finish reason. */
  unfinished?: boolean;
};

export type RawTurn = Timing & {
  kind: "raw";
  status: number;
  headers: Record<string, string>;
  chunks: (string | Uint8Array)[];
};

/** What the scripted model does about one request. */
export type Turn = ReplyTurn | RawTurn;

type ReplyOptions = Pick<ReplyTurn, "finish" | "usage">;

/** Answers in words. Anything but a string is sent as JSON. */
export function say(answer: unknown, options: ReplyOptions = {}): ReplyTurn {
  return {
    kind: "reply",
    text: typeof answer === "string" ? answer : JSON.stringify(answer),
    calls: [],
    ...options,
  };
}

/** A string is short for `say(string)`. */
export function turnOf<Given extends Turn>(line: Given | string): Given | ReplyTurn {
  return typeof line === "string" ? say(line) : line;
}

export function call(
  name: string,
  args: unknown = {},
  options: ReplyOptions & { id?: string } = {},
): ReplyTurn {
  const { id, ...rest } = options;
  return { kind: "reply", text: "", calls: [{ name, arguments: args, id }], ...rest };
}

/** One reply with the text and the calls of all these. */
export function together(...turns: (ReplyTurn | string)[]): ReplyTurn {
  return turns
    .map(turnOf<ReplyTurn>)
    .reduce(
      (all, turn) => ({ ...all, ...turn, text: all.text + turn.text, calls: [...all.calls, ...turn.calls] }),
      say(""),
    );
}

/** An HTTP error with a body in OpenAI's shape. */
export function fail(
  status: number,
  options: { code?: string; message?: string; headers?: Record<string, string> } = {},
): RawTurn {
  const { code = null, message = `The script answers ${status}.`, headers } = options;
  const type = status >= 500 ? "server_error" : "invalid_request_error";
  return raw(JSON.stringify({ error: { message, type, param: null, code } }), {
    status,
    headers: { "content-type": "application/json", ...headers },
  });
}

/** These very bytes, one write for each chunk. By default they are labelled as an event stream. */
export function raw(
  body: string | Uint8Array | (string | Uint8Array)[],
  options: Partial<Pick<RawTurn, "status" | "headers" | "end" | "pace">> = {},
): RawTurn {
  const headers = { "content-type": "text/event-stream", ...options.headers };
  return { kind: "raw", status: 200, ...options, headers, chunks: Array.isArray(body) ? body : [body] };
}

export function delay(ms: number, turn: Turn | string): Turn {
  return { ...turnOf(turn), wait: () => sleep(ms, undefined, { ref: false }) };
}

/** Streams the reply with this pause before each piece, as a model that is writing it would. */
export function slowly(ms: number, turn: Turn | string): Turn {
  return { ...turnOf(turn), pace: () => sleep(ms, undefined, { ref: false }) };
}

/** Starts the reply, then falls silent with the connection open. */
export function stall(turn: ReplyTurn | string = ""): ReplyTurn {
  return { ...turnOf(turn), unfinished: true, end: "stall" };
}

/** Starts the reply, then drops the connection. */
export function cut(turn: ReplyTurn | string = ""): ReplyTurn {
  return { ...turnOf(turn), unfinished: true, end: "drop" };
}

/** Sends nothing until `release()`. `reached` resolves when a request is waiting. */
export function hold(turn: Turn | string): Turn & { reached: Promise<void>; release: () => void } {
  const [reached, arrive] = latch();
  const [released, release] = latch();
  const wait = () => {
    arrive();
    return released;
  };
  return { ...turnOf(turn), wait, reached, release };
}

function latch(): [Promise<void>, () => void] {
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return [opened, open];
}
