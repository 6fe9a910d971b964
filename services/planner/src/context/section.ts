import type { Artifact, PromptMessage, PromptPart } from "#contracts";
import type { Job } from "../job.ts";

/** What a source adds to the preamble, each part in its place. `omitted` says what it left out, and why. */
export type Section = {
  system?: string;
  /** Messages before the request. Each block is an artifact of its own, which many requests can share. */
  blocks?: PromptMessage[][];
  /** After the request, in the same message. */
  parts?: PromptPart[];
  artifacts?: Artifact[];
  omitted?: string;
};

/** Gives as much as fits in `room` tokens. */
export type Source = (job: Job, room: number) => Promise<Section>;

export function leftOut(count: number, things: string): string | undefined {
  return count > 0 ? `${count} ${things} did not fit` : undefined;
}
