import { z } from "zod";
import { Label, Sha256 } from "./names.ts";
import { walk } from "./walk.ts";

export const MediaType = z
  .string()
  .max(256)
  .regex(/^[\w.+-]+\/[\w.+-]+(;[ -~]*)?$/, "give a media type such as text/plain");

export const ArtifactRef = z.strictObject({
  sha256: Sha256,
  mediaType: MediaType,
  bytes: z.int().nonnegative(),
  name: Label.optional(),
});
export type ArtifactRef = z.infer<typeof ArtifactRef>;

/** Every reference that the schema places in the data. A tool's arguments may look like one, and be none. */
export function artifactsIn(schema: z.ZodType, data: unknown): ArtifactRef[] {
  const refs: ArtifactRef[] = [];
  walk(schema, data, (part, value) => {
    if (part === ArtifactRef) refs.push(value as ArtifactRef);
    return true;
  });
  return refs;
}

export type Artifact = { ref: ArtifactRef; content: Uint8Array };

export const MessageBlock = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("text"), text: z.string() }),
  z.strictObject({ type: z.literal("artifact"), artifact: ArtifactRef }),
]);
export type MessageBlock = z.infer<typeof MessageBlock>;

export function textOf(blocks: readonly MessageBlock[]): string {
  return blocks.flatMap((block) => (block.type === "text" ? [block.text] : [])).join("\n\n");
}

export function artifactsOf(blocks: readonly MessageBlock[]): ArtifactRef[] {
  return blocks.flatMap((block) => (block.type === "artifact" ? [block.artifact] : []));
}

/** The files that came with a run's input, each once. */
export function attachmentsOf(input: {
  request: readonly MessageBlock[];
  attachments?: readonly ArtifactRef[];
}): ArtifactRef[] {
  const all = [...artifactsOf(input.request), ...(input.attachments ?? [])];
  return [...new Map(all.map((ref) => [ref.sha256, ref])).values()];
}

/** Proof that stays put: `uri` says what was seen, and the artifact holds it under its hash. */
export const Evidence = z.strictObject({
  kind: z.enum([
    "file",
    "process",
    "report",
    "response",
    "query",
    "screenshot",
    "diff",
    "result",
    "decision",
    "judgement",
  ]),
  /** Such as `file:src/a.ts#L1-L40` or `process:c7`. */
  uri: z.string(),
  summary: z.string(),
  artifact: ArtifactRef,
});
export type Evidence = z.infer<typeof Evidence>;
