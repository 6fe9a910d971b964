import { z } from "zod";
import type { Place } from "../encode/layout.ts";
import { type Assembler, type DraftCall, emptyDraft } from "./draft.ts";
import { isWholeJson } from "./json.ts";
import { reported } from "./usage.ts";
import { Arguments, Detail, parseWire, Text } from "./wire.ts";

const Count = z.int().nonnegative().nullish().catch(undefined);
const Usage = z.object({
  input_tokens: Count,
  output_tokens: Count,
  cache_read_input_tokens: Count,
  cache_creation_input_tokens: Count,
});
type Usage = z.infer<typeof Usage>;

const Block = z.looseObject({
  type: z.string(),
  text: Text,
  thinking: Text,
  signature: Text,
  id: Text,
  name: Text,
});
type Block = z.infer<typeof Block>;

const Message = z.object({
  id: Detail,
  content: z.array(Block).nullish(),
  stop_reason: Text,
  usage: Usage.nullish(),
});

const Event = z.object({
  type: Detail,
  index: z.number().default(0),
  message: Message.optional(),
  content_block: Block.optional(),
  delta: z
    .object({ text: Text, thinking: Text, signature: Text, partial_json: Text, stop_reason: Text })
    .optional(),
  usage: Usage.nullish(),
});
type Delta = NonNullable<z.infer<typeof Event>["delta"]>;

/** Stage 1 for Anthropic's Messages. */
export class MessagesAssembler implements Assembler {
  readonly draft = emptyDraft();
  readonly #layout: Place[] = [];
  /** By a block's index, what takes its deltas. */
  readonly #open = new Map<number, (delta: Delta) => void>();
  readonly #usage: Usage = {};
  readonly #onText: (delta: string) => void;

  constructor(onText: (delta: string) => void) {
    this.#onText = onText;
  }

  addWhole(reply: unknown): void {
    this.#begin(parseWire(Message, reply));
    this.draft.closed = true;
  }

  addEvent(wire: unknown): void {
    const { type, index, message, content_block, delta, usage } = parseWire(Event, wire);
    if (type === "message_start" && message) this.#begin(message);
    else if (type === "content_block_start" && content_block)
      this.#open.set(index, this.#start(content_block));
    else if (type === "content_block_delta" && delta) this.#open.get(index)?.(delta);
    else if (type === "message_delta") this.#end(delta?.stop_reason, usage);
    else if (type === "message_stop") this.draft.closed = true;
  }

  #begin({ id, content, stop_reason, usage }: z.infer<typeof Message>): void {
    this.draft.id = id;
    for (const block of content ?? []) this.#start(block);
    this.#end(stop_reason, usage);
  }

  #start(block: Block): (delta: Delta) => void {
    if (block.type === "text") return this.#startText(block);
    if (block.type === "tool_use") return this.#startCall(block);
    // Thinking, and whatever else a provider adds, goes back as it came.
    this.#layout.push({ kind: "reasoning", block });
    this.draft.echo.layout = this.#layout;
    let input = "";
    return ({ thinking, signature, partial_json }) => {
      this.draft.reasoning += thinking ?? "";
      if (thinking) block.thinking = (block.thinking ?? "") + thinking;
      if (signature) block.signature = (block.signature ?? "") + signature;
      if (partial_json && isWholeJson((input += partial_json))) block.input = JSON.parse(input);
    };
  }

  #startText(block: Block): (delta: Delta) => void {
    const place = { kind: "text" as const, chars: 0 };
    this.#layout.push(place);
    const add = ({ text }: Delta) => {
      if (!text) return;
      place.chars += text.length;
      this.draft.text += text;
      this.#onText(text);
    };
    add(block);
    return add;
  }

  #startCall({ id, name, input }: Block): (delta: Delta) => void {
    const call: DraftCall = {
      id: id ?? undefined,
      name: name ?? "",
      fragments: [Arguments.parse(input)],
      echo: {},
    };
    this.#layout.push({ kind: "call" });
    this.draft.calls.push(call);
    // The block starts with `{}`, which its first piece replaces.
    const streamed: string[] = [];
    return ({ partial_json }) => {
      if (!partial_json) return;
      streamed.push(partial_json);
      call.fragments = streamed;
    };
  }

  #end(reason: string | null | undefined, usage: Usage | null | undefined): void {
    this.draft.finishReason = reason ?? undefined;
    this.draft.isCommentary = reason === "pause_turn";
    Object.assign(
      this.#usage,
      Object.fromEntries(Object.entries(usage ?? {}).filter(([, count]) => count != null)),
    );
    const [cached, written] = [
      this.#usage.cache_read_input_tokens ?? 0,
      this.#usage.cache_creation_input_tokens ?? 0,
    ];
    // Here the input's count leaves out what the cache read or wrote.
    const input = (this.#usage.input_tokens ?? 0) + cached + written;
    this.draft.usage = reported({ input, cached, written, output: this.#usage.output_tokens ?? 0 });
  }
}
