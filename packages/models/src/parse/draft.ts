import type { ModelError } from "#contracts";

export type DraftCall = {
  id?: string;
  name: string;
  /** The arguments, in the pieces that they came in. */
  fragments: string[];
  /** Fields of the provider's own, to be sent back with the call. */
  echo: Record<string, unknown>;
};

/** What a provider has said so far, in neither API's shape, and not yet judged. */
export type Draft = {
  id?: string;
  text: string;
  /** The text reports progress, and is not the answer. */
  isCommentary?: boolean;
  reasoning: string;
  refusal: string;
  calls: DraftCall[];
  /** Fields to be sent back with the message. */
  echo: Record<string, unknown>;
  /** In the provider's own word. */
  finishReason?: string;
  /** The end marker came. */
  closed: boolean;
  usage?: unknown;
  error?: ModelError;
};

/** Folds what one API sends into a draft: the events of a stream, or one whole reply. */
export type Assembler = {
  readonly draft: Draft;
  addEvent(event: unknown): void;
  addWhole(reply: unknown): void;
};

export function emptyDraft(): Draft {
  return { text: "", reasoning: "", refusal: "", calls: [], echo: {}, closed: false };
}
