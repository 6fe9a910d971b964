import { z } from "zod";
import { isRecord } from "#base";
import { CallDelta, CallDeltas, FunctionDelta } from "./call-deltas.ts";
import { type Assembler, emptyDraft } from "./draft.ts";
import { providerError } from "./errors.ts";
import { Detail, parseWire, Text } from "./wire.ts";

const Part = z.object({ type: Text, text: Text, refusal: Text, thinking: z.unknown().optional() });
const ReasoningDetail = z.record(z.string(), z.unknown());

const Delta = z.object({
  content: z.union([z.string(), z.array(Part)]).nullish(),
  refusal: Text,
  tool_calls: z.array(CallDelta).nullish(),
  function_call: FunctionDelta.nullish(),
  reasoning_content: Detail,
  reasoning: Detail,
  reasoning_details: z.array(ReasoningDetail).nullish(),
  extra_content: z.unknown().optional(),
});
type Delta = z.infer<typeof Delta>;

const Choice = z.object({
  delta: Delta.nullish(),
  message: Delta.nullish(),
  finish_reason: Text,
  usage: z.unknown().optional(),
  error: z.unknown().optional(),
});

const Chunk = z.object({
  id: Detail,
  choices: z.array(Choice).nullish(),
  usage: z.unknown().optional(),
  x_groq: z.object({ usage: z.unknown().optional() }).nullish(),
});

const ORDINARY_FINISHES = new Set([undefined, "stop", "tool_calls"]);

/** Stage 1 for Chat Completions. */
export class ChatAssembler implements Assembler {
  readonly draft = emptyDraft();
  readonly #calls = new CallDeltas(this.draft.calls);
  readonly #details: Record<string, unknown>[] = [];
  readonly #onText: (delta: string) => void;

  constructor(onText: (delta: string) => void) {
    this.#onText = onText;
  }

  addWhole(reply: unknown): void {
    const choice = this.#open(reply);
    const message = choice?.message ?? choice?.delta ?? {};
    this.#addContent(message);
    for (const call of callsIn(message)) this.#calls.open(call);
    this.draft.finishReason = choice?.finish_reason ?? undefined;
    this.draft.closed = true;
  }

  addEvent(event: unknown): void {
    const { draft } = this;
    const choice = this.#open(event);
    if (!choice) return;
    const delta = choice.delta ?? (choice.message && !this.#restates(choice.message) ? choice.message : {});
    const calls = callsIn(delta);
    this.#addContent(delta);
    for (const call of calls) this.#calls.add(call);

    // An ordinary finish is void if the model goes on, but nothing hides that the reply was cut short.
    const saysMore = choice.finish_reason || delta.content?.length || calls.length > 0;
    if (saysMore && ORDINARY_FINISHES.has(draft.finishReason))
      draft.finishReason = choice.finish_reason || undefined;
  }

  /** Notes what a chunk says about the reply as a whole, and returns its choice. */
  #open(event: unknown): z.infer<typeof Choice> | undefined {
    const { draft } = this;
    const chunk = parseWire(Chunk, event);
    const choice = chunk.choices?.[0];
    draft.id ||= chunk.id || undefined;
    draft.usage = chunk.usage ?? choice?.usage ?? chunk.x_groq?.usage ?? draft.usage;
    if (choice?.error) draft.error = providerError(choice.error);
    return choice;
  }

  /** Some streams end by saying the whole message again. */
  #restates(message: Delta): boolean {
    const { text, calls } = this.draft;
    return textOf(message.content) === text && callsIn(message).length <= calls.length;
  }

  #addContent(delta: Delta): void {
    const { draft } = this;
    const parts = typeof delta.content === "string" ? [{ text: delta.content }] : (delta.content ?? []);
    for (const part of parts) this.#addPart(part);
    draft.refusal += delta.refusal ?? "";
    this.#addReasoning(delta);
    if (delta.extra_content != null) draft.echo.extra_content = delta.extra_content;
  }

  #addPart({ type, text, refusal, thinking }: z.infer<typeof Part>): void {
    this.draft.refusal += refusal ?? "";
    this.draft.reasoning += textOf(thinking);
    if (!text) return;
    if (type && !/^(output_)?text$/.test(type)) this.draft.reasoning += text;
    else {
      this.draft.text += text;
      this.#onText(text);
    }
  }

  /** Reasoning goes back under the name that it came by. */
  #addReasoning(delta: Delta): void {
    const { draft } = this;
    draft.reasoning += delta.reasoning_content || delta.reasoning || "";
    if (delta.reasoning_content !== undefined) draft.echo.reasoning_content = draft.reasoning;
    else if (delta.reasoning) draft.echo.reasoning = draft.reasoning;
    for (const detail of delta.reasoning_details ?? []) this.#addDetail(detail);
    if (this.#details.length === 0) return;
    draft.echo.reasoning_details = this.#details;
    delete draft.echo.reasoning;
  }

  /** OpenRouter streams a block of reasoning in pieces, and its signature holds only for the whole. */
  #addDetail(detail: Record<string, unknown>): void {
    const last = this.#details.at(-1);
    const field = detail.type === "reasoning.summary" ? "summary" : "text";
    const continues = last && last.type === detail.type && last.index === detail.index && !last.signature;
    if (!continues || "data" in detail) return void this.#details.push(detail);
    const joined = textOf(last[field]) + textOf(detail[field]);
    Object.assign(last, Object.fromEntries(Object.entries(detail).filter(([, value]) => value)), {
      [field]: joined,
    });
  }
}

/** `function_call` is the form from before parallel calls. */
function callsIn({ tool_calls, function_call }: Delta): z.infer<typeof CallDelta>[] {
  if (tool_calls?.length) return tool_calls;
  return function_call?.name || function_call?.arguments ? [{ function: function_call }] : [];
}

function textOf(value: unknown): string {
  if (Array.isArray(value)) return value.map(textOf).join("");
  if (isRecord(value)) return textOf(value.text);
  return typeof value === "string" ? value : "";
}
