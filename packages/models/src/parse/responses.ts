import { z } from "zod";
import { type Assembler, emptyDraft } from "./draft.ts";
import { providerError } from "./errors.ts";
import { Arguments, Detail, parseWire, Text } from "./wire.ts";

const Item = z.object({
  type: z.string(),
  id: Detail,
  status: Detail,
  phase: Detail,
  content: z.array(z.looseObject({ text: Text, refusal: Text })).nullish(),
  call_id: Text,
  name: Text,
  arguments: Arguments,
  summary: z.unknown().optional(),
  encrypted_content: Text,
});
type Item = z.infer<typeof Item>;

const Response = z.object({
  id: Detail,
  status: Detail,
  output: z.array(Item).nullish(),
  incomplete_details: z.object({ reason: Text }).nullish(),
  usage: z.unknown().optional(),
  error: z.unknown().optional(),
});

const Event = z.object({
  type: Detail,
  output_index: z.number().default(0),
  delta: Detail,
  item: Item.optional(),
  response: Response.optional(),
});

/** Stage 1 for Responses. Deltas are shown live, but the items that the provider declares done decide. */
export class ResponsesAssembler implements Assembler {
  readonly draft = emptyDraft();
  readonly #items = new Map<number, Item>();
  readonly #onText: (delta: string) => void;
  #heldBack = "";

  constructor(onText: (delta: string) => void) {
    this.#onText = onText;
  }

  addWhole(reply: unknown): void {
    this.#close(parseWire(Response, reply));
  }

  addEvent(wire: unknown): void {
    const { draft } = this;
    const { type, output_index: index, delta = "", item, response } = parseWire(Event, wire);
    draft.id ??= response?.id;
    switch (type) {
      case "response.output_text.delta":
        // Commentary is held back, because an answer may follow and take its place.
        if (isCommentary(this.#items.get(index))) {
          this.#heldBack += delta;
          return;
        }
        draft.text += delta;
        return this.#onText(delta);
      case "response.refusal.delta":
        draft.refusal += delta;
        return;
      case "response.output_item.added":
      case "response.output_item.done":
        if (item) this.#items.set(index, item);
        return;
      case "response.function_call_arguments.delta": {
        const call = this.#items.get(index);
        if (call) call.arguments += delta;
        return;
      }
      case "response.completed":
      case "response.incomplete":
      case "response.failed":
        return this.#close({ ...response, status: response?.status ?? type.slice("response.".length) });
      default:
        return;
    }
  }

  #close({ id, status, output, incomplete_details, usage, error }: Partial<z.infer<typeof Response>>): void {
    if (!status && !output) return;
    const { draft } = this;
    const items = output?.length ? output : [...this.#items.values()];
    const ofType = (type: string) => items.filter((item) => item.type === type);
    const messages = ofType("message");
    const parts = messages.flatMap((message) => message.content ?? []);
    const answers = messages.filter((message) => !isCommentary(message));
    const commentary = messages.filter(isCommentary);
    draft.isCommentary = answers.length === 0 && commentary.length > 0;

    const text = draft.isCommentary ? joined(commentary) || this.#heldBack : joined(answers);
    if (!draft.text) this.#onText(text);
    draft.text = text || draft.text;
    draft.refusal = parts.map((part) => part.refusal ?? "").join("") || draft.refusal;
    draft.calls = ofType("function_call").map((call) => ({
      id: call.call_id || undefined,
      name: call.name ?? "",
      fragments: call.arguments ? [call.arguments] : [],
      echo: {},
    }));
    draft.echo = {
      ...reasoningOf(ofType("reasoning")),
      ...(draft.isCommentary ? { phase: "commentary" } : phasesOf(commentary, answers)),
    };

    const cutShort =
      status === "incomplete" || ofType("function_call").some((call) => call.status === "incomplete");
    const limit = incomplete_details?.reason === "content_filter" ? "content_filter" : "length";
    draft.finishReason = cutShort ? limit : (status ?? "completed");
    draft.id ??= id;
    draft.usage = usage;
    draft.closed = true;
    if (error) draft.error = providerError(error);
  }
}

function isCommentary(item: Item | undefined): boolean {
  return item?.phase === "commentary";
}

function textOf({ content }: Item): string {
  return (content ?? []).map((part) => part.text ?? "").join("");
}

/** A message with a phase stands by itself, and models are known to say one twice. Others are pieces of one text. */
function joined(messages: Item[]): string {
  const texts = messages.map(textOf).filter(Boolean);
  return messages.some(({ phase }) => phase) ? [...new Set(texts)].join("\n\n") : texts.join("");
}

/** The model wants each of its messages back with its phase, also those that are no part of the answer. */
function phasesOf(commentary: Item[], answers: Item[]): Record<string, unknown> {
  const texts = commentary.map(textOf).filter(Boolean);
  const phase = answers.at(-1)?.phase;
  return { ...(texts.length > 0 && { commentary: texts }), ...(phase && { phase }) };
}

/** The provider stores nothing, so a reasoning item can go back only if it carries its own content. */
function reasoningOf(thoughts: Item[]): Record<string, unknown> {
  const reasoning = thoughts
    .filter((item) => item.encrypted_content || item.content?.length)
    .map(({ type, id, summary, content, encrypted_content }) => ({
      type,
      id,
      summary: summary ?? [],
      ...(encrypted_content ? { encrypted_content } : { content }),
    }));
  return reasoning.length > 0 ? { reasoning } : {};
}
