import { hash } from "node:crypto";
import type { PromptCall } from "#contracts";
import { FORMATS, fromEcho, hasMistralTemplate, type OpenAIEncoding } from "./encoding.ts";

/** The only form that Mistral takes. Every other provider takes it too. */
const MISTRAL_ID = /^[A-Za-z0-9]{9}$/;
const OPENAI_MAX_ID_CHARS = { [FORMATS.chat]: 40, [FORMATS.responses]: 64 };

/** Whether all providers but Mistral take this id from another. */
export function isPortableId(id: string): boolean {
  return /^[\w-]{1,40}$/.test(id);
}

type TakesId = (id: string, echo: unknown) => boolean;

/** Gives each call of one request an id of its own: the provider's where that will do, else one made from ours. */
export class WireIds {
  readonly #takes: TakesId;
  readonly #byCallId = new Map<string, string>();
  readonly #taken = new Set<string>();

  constructor(takes: TakesId) {
    this.#takes = takes;
  }

  assign({ callId, providerId, echo }: PromptCall): string {
    let id = providerId && this.#takes(providerId, echo) ? providerId : derive(callId);
    while (this.#taken.has(id)) id = derive(callId + id);
    this.#taken.add(id);
    this.#byCallId.set(callId, id);
    return id;
  }

  ofResult(callId: string): string {
    const id = this.#byCallId.get(callId);
    if (id === undefined) throw new Error(`The result of call ${callId} comes without its call.`);
    return id;
  }
}

export function openaiIds(encoding: OpenAIEncoding): WireIds {
  return new WireIds((id, echo) => takesId(encoding, id, echo));
}

/** An unusual id may carry meaning, such as a signature, so it goes back to its maker. Its echo says who that is. */
function takesId(encoding: OpenAIEncoding, id: string, echo: unknown): boolean {
  if (hasMistralTemplate(encoding)) return MISTRAL_ID.test(id);
  if (!encoding.revision || isPortableId(id)) return true;
  const fits = id.length <= OPENAI_MAX_ID_CHARS[encoding.format];
  if (echo === undefined) return fits;
  return fromEcho(encoding, echo) !== undefined && (fits || encoding.dialect !== "openai");
}

function derive(seed: string): string {
  return hash("sha256", seed).slice(0, 9);
}

/** A model may invent a name that its own provider then refuses in the history. */
export function wireName({ name }: PromptCall): string {
  return name.replace(/[^\w-]/g, "_").slice(0, 64);
}

export function wireFunction(call: PromptCall): { name: string; arguments: string } {
  return { name: wireName(call), arguments: JSON.stringify(call.arguments ?? {}) };
}
