import { z } from "zod";
import { isRecord, messageOf } from "#base";
import type { ModelError } from "#contracts";
import type { Place } from "../encode/layout.ts";
import { emptyDraft } from "./draft.ts";
import { httpError, providerError } from "./errors.ts";
import { reported } from "./usage.ts";
import { Arguments, Detail, parseWire } from "./wire.ts";

const Count = z.number().optional().catch(undefined);
const Metadata = z.record(z.string(), z.record(z.string(), z.unknown())).optional().catch(undefined);
type Metadata = z.infer<typeof Metadata>;

/** Version 2 of the specification has plain numbers and words where later ones have objects. */
const Usage = z.object({
  inputTokens: z.union([z.object({ total: Count, cacheRead: Count, cacheWrite: Count }), Count]),
  outputTokens: z.union([z.object({ total: Count, reasoning: Count }), Count]),
  cachedInputTokens: Count,
  reasoningTokens: Count,
  totalTokens: Count,
});

const Part = z.object({
  type: z.string(),
  id: Detail,
  delta: Detail,
  toolCallId: Detail,
  toolName: Detail,
  input: Arguments,
  providerExecuted: z.boolean().optional(),
  providerMetadata: Metadata,
  finishReason: z.union([z.object({ unified: z.string(), raw: Detail }), Detail]),
  usage: Usage.optional(),
  error: z.unknown().optional(),
});
type Part = z.infer<typeof Part>;

/** Stage 1 for the stream of an AI SDK model. */
export class AiSdkAssembler {
  readonly draft = emptyDraft();
  readonly #layout: Place[] = [];
  readonly #open = new Map<string, Place>();
  readonly #onText: (delta: string) => void;

  constructor(onText: (delta: string) => void) {
    this.#onText = onText;
  }

  add(wire: unknown): void {
    const part = parseWire(Part, wire);
    const { type, toolCallId: id, toolName: name = "", input, providerMetadata: metadata } = part;
    if (type.startsWith("text-")) this.#addText(part);
    else if (type.startsWith("reasoning-")) this.#addReasoning(part);
    else if (type === "response-metadata") this.draft.id ??= part.id;
    else if (type === "error") this.draft.error ??= errorOf(part.error);
    else if (type === "finish") this.#finish(part);
    else if (type === "tool-call" && !part.providerExecuted) {
      this.#layout.push({ kind: "call" });
      this.draft.calls.push({ id, name, fragments: [input], echo: metadata ? { metadata } : {} });
    }
  }

  /** A provider may use an id again once its block has ended. */
  #placeOf<Kind extends Place>({ type, id }: Part, blank: Kind): Kind {
    const key = `${blank.kind} ${id}`;
    if (type.endsWith("-start") || !this.#open.has(key)) {
      this.#open.set(key, blank);
      this.#layout.push(blank);
    }
    return this.#open.get(key) as Kind;
  }

  #addText(part: Part): void {
    const { delta = "", providerMetadata } = part;
    const place = this.#placeOf<Extract<Place, { kind: "text" }>>(part, { kind: "text", chars: 0 });
    place.chars += delta.length;
    this.draft.text += delta;
    this.#onText(delta);
    if (!providerMetadata) return;
    place.metadata = merged(place.metadata, providerMetadata);
    this.draft.echo.layout = this.#layout;
  }

  #addReasoning(part: Part): void {
    const { delta = "", providerMetadata } = part;
    const blank: { type: string; text: string; providerOptions?: Metadata } = { type: "reasoning", text: "" };
    const { block } = this.#placeOf(part, { kind: "reasoning", block: blank });
    block.text += delta;
    this.draft.reasoning += delta;
    if (providerMetadata) block.providerOptions = merged(block.providerOptions, providerMetadata);
    this.draft.echo.layout = this.#layout;
  }

  #finish({ finishReason, usage, providerMetadata }: Part): void {
    const { unified, raw } = isRecord(finishReason)
      ? finishReason
      : { unified: finishReason, raw: undefined };
    // Providers say "other" or "unknown" too when their stream just broke off.
    const isVague = unified === "other" || unified === "unknown";
    this.draft.finishReason =
      isVague || unified === "error" || raw === "refusal"
        ? (raw ?? (isVague ? undefined : unified))
        : unified;
    this.draft.usage = usage && countsOf(usage, providerMetadata);
  }
}

function merged(before: unknown, more: NonNullable<Metadata>): Metadata {
  const all = Metadata.parse(before) ?? {};
  for (const [provider, fields] of Object.entries(more)) all[provider] = { ...all[provider], ...fields };
  return all;
}

function countsOf(usage: z.infer<typeof Usage>, metadata: Metadata): object {
  const { inputTokens: input, outputTokens: output, cachedInputTokens: cached = 0 } = usage;
  if (typeof input === "object" && typeof output === "object") {
    const { total, cacheRead, cacheWrite } = input;
    return reported({
      input: total,
      cached: cacheRead,
      written: cacheWrite,
      output: output.total,
      reasoning: output.reasoning,
    });
  }
  const [plainInput = 0, plainOutput] = [Count.parse(input), Count.parse(output)];
  const counts = { input: plainInput, output: plainOutput, cached, reasoning: usage.reasoningTokens };
  if (!metadata?.anthropic && !metadata?.bedrock)
    return { ...reported(counts), total_tokens: usage.totalTokens };
  // In version 2 these two leave the cache out of the input, and tell of its writes only here.
  const written =
    Count.parse(
      metadata.anthropic?.cacheCreationInputTokens ?? Object(metadata.bedrock?.usage).cacheWriteInputTokens,
    ) ?? 0;
  return reported({ ...counts, input: plainInput + cached + written, written });
}

/** The SDK's errors for a call that it refuses to make, by their names. */
const NO_KEY = /^AI_Load(APIKey|Setting)Error$/;
const NOT_SENT = /^AI_(Invalid(Prompt|Argument)|UnsupportedFunctionality|NoSuchModel)Error$/;

export function errorOf(error: unknown): ModelError {
  const { name, statusCode: status, responseHeaders, responseBody } = Object(error);
  const message = messageOf(error);
  if (status >= 300) return httpError({ status, headers: responseHeaders ?? {} }, responseBody || message);
  if (NO_KEY.test(name) || /AWS SigV4 authentication requires/.test(message))
    return { code: "auth", message };
  if (NOT_SENT.test(name)) return { code: "invalid_request", message };
  return error instanceof Error ? { code: "unavailable", message } : providerError(error);
}
