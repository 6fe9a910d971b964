import { isRecord, messageOf } from "#base";
import type { ModelError, ModelReply } from "#contracts";
import { FORMATS, type Maker } from "../encode/encoding.ts";
import { MESSAGES_FORMAT } from "../encode/messages.ts";
import type { Progress } from "../transport/body.ts";
import { ChatAssembler } from "./chat.ts";
import { checkCompleteness } from "./completeness.ts";
import type { Assembler, Draft } from "./draft.ts";
import { errorIn, providerError } from "./errors.ts";
import { EventSplitter, type WireEvent } from "./events.ts";
import { readEvent } from "./json.ts";
import { LiveText } from "./live-text.ts";
import { MessagesAssembler } from "./messages.ts";
import { normalize } from "./normalize.ts";
import { ResponsesAssembler } from "./responses.ts";

export type Outcome = { reply: ModelReply; interim?: boolean } | { error: ModelError };
type Options = { textTools: boolean; onText: (delta: string) => void };

const ASSEMBLERS = {
  [FORMATS.chat]: ChatAssembler,
  [FORMATS.responses]: ResponsesAssembler,
  [MESSAGES_FORMAT]: MessagesAssembler,
};

export type WireMaker = Maker & { format: keyof typeof ASSEMBLERS };

const KEEP_ALIVE = /^(ping|keep-?alive|heartbeat)$/i;

/**
 * Reads the body of a reply in four stages:
 *
 * 1. assemble the deltas into a draft (`chat.ts`, `responses.ts`, `messages.ts`);
 * 2. check that the protocol is complete (`completeness.ts`);
 * 3. normalize the draft into a reply (`normalize.ts`);
 * 4. read each call's JSON (`json.ts`).
 *
 * The planner goes on from there, with schemas, the run's state and the decision.
 */
export class ReplyParser {
  readonly #encoding: WireMaker;
  readonly #textTools: boolean;
  readonly #live: LiveText;
  readonly #assembler: Assembler;
  readonly #events = new EventSplitter((event) => this.#assemble(event));

  constructor(encoding: WireMaker, { textTools, onText }: Options) {
    this.#encoding = encoding;
    this.#textTools = textTools;
    this.#live = new LiveText(textTools, onText);
    this.#assembler = new ASSEMBLERS[encoding.format]((delta) => this.#live.add(delta));
  }

  feed(piece: string): Progress {
    this.#events.feed(piece);
    const { closed, error, finishReason } = this.#assembler.draft;
    if (closed || error) return "closed";
    return finishReason ? "finished" : "open";
  }

  /** `cutOff` says why the body was not read to its end. */
  end(cutOff?: ModelError): { outcome: Outcome; draft: Draft } {
    this.#events.end();
    this.#live.end();
    const { draft } = this.#assembler;
    const ending = checkCompleteness(draft, cutOff);
    const outcome =
      "error" in ending ? ending : normalize(draft, ending.finish, this.#encoding, this.#textTools);
    return { outcome, draft };
  }

  #assemble({ name, data, kind }: WireEvent): void {
    const { draft } = this.#assembler;
    if (draft.closed || draft.error || KEEP_ALIVE.test(name ?? data)) return;
    try {
      if (data !== "[DONE]") this.#add(readEvent(data), name === "error", kind === "document");
      // Another API's stream is whole only with its own last event, whatever a proxy adds.
      else draft.closed = this.#encoding.format === FORMATS.chat;
    } catch (error) {
      const isJson = !(error instanceof SyntaxError);
      const wasCut = kind === "unterminated" || (kind === "document" && data.startsWith("{"));
      if (name === "error") draft.error = providerError(data);
      // Skipping an event could drop a piece out of the middle of a call.
      else if (isJson || !wasCut) draft.error = unreadable(isJson ? messageOf(error) : "it is not JSON");
    }
  }

  #add(event: unknown, isError: boolean, isWhole: boolean): void {
    const { draft } = this.#assembler;
    const failure = errorIn(event) ?? (isError ? event : undefined);
    if (failure !== undefined) {
      draft.error = providerError(failure);
      if (isRecord(event)) draft.usage = event.usage ?? draft.usage;
    } else if (isWhole) this.#assembler.addWhole(event);
    else if (event !== null) this.#assembler.addEvent(event);
  }
}

function unreadable(cause: string): ModelError {
  return { code: "incomplete", message: `Part of the reply can't be read: ${cause}. Check baseURL and api.` };
}
