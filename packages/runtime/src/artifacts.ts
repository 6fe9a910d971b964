import { hash } from "node:crypto";
import { buffer } from "node:stream/consumers";
import { filetypemime } from "magic-bytes.js";
import { clip, decodeText, SuretyError } from "#base";
import { type Artifact, type ArtifactRef, RUNTIME_TOOLS } from "#contracts";
import type { Artifacts } from "./ports/index.ts";

export function sha256(content: string | Uint8Array): string {
  return hash("sha256", content);
}

export function artifactOf(
  content: string | Uint8Array,
  about: { mediaType: string; name?: string },
): Artifact {
  const bytes = typeof content === "string" ? Buffer.from(content) : content;
  return { ref: { sha256: sha256(bytes), bytes: bytes.length, ...about }, content: bytes };
}

/** The lowest limit among the large providers, which count its base64. */
export const MAX_IMAGE_BYTES = 3.75 * 1024 * 1024;

/** What the bytes are, if they are of a kind that models are sent. A provider refuses a file whose type is wrong. */
export function typeForModel(content: Uint8Array): string | undefined {
  return filetypemime(content).find((type) => /^(image\/(png|jpeg|gif|webp)|application\/pdf)$/.test(type));
}

export function jsonArtifact(data: unknown): Artifact {
  return artifactOf(JSON.stringify(data), { mediaType: "application/json" });
}

const unknownArtifact = (sha: string) =>
  new SuretyError("unknown_artifact", `There is no artifact ${sha} in this workspace.`);

async function findArtifact(artifacts: Artifacts, workspaceId: string, sha: string): Promise<Artifact> {
  const artifact = await artifacts.get(workspaceId, sha);
  if (!artifact) throw unknownArtifact(sha);
  return artifact;
}

export async function readArtifact(
  artifacts: Artifacts,
  workspaceId: string,
  sha: string,
): Promise<Uint8Array> {
  return (await findArtifact(artifacts, workspaceId, sha)).content;
}

/** A text from outside, in whatever encoding. The store knows only the media type that it first came with. */
export async function readForeignText(
  artifacts: Artifacts,
  workspaceId: string,
  { sha256, mediaType }: { sha256: string; mediaType?: string },
): Promise<string> {
  const { ref, content } = await findArtifact(artifacts, workspaceId, sha256);
  return decodeText(content, mediaType ?? ref.mediaType);
}

/** Such a text's first and last `bytesEach`, joined. UTF-16 needs an even number. */
export async function readEnds(
  artifacts: Artifacts,
  workspaceId: string,
  { sha256, mediaType, bytes }: ArtifactRef,
  bytesEach: number,
): Promise<string> {
  const opened = await artifacts.open(workspaceId, sha256);
  if (!opened) throw unknownArtifact(sha256);
  const start: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of opened.read()) {
    start.push(chunk);
    if ((length += chunk.length) >= bytesEach) break;
  }
  const end = await buffer(opened.read(bytes - bytesEach));
  return decodeText(Buffer.concat([Buffer.concat(start, bytesEach), end]), mediaType);
}

/** A text that Surety wrote, which is UTF-8. */
export async function readText(artifacts: Artifacts, workspaceId: string, sha: string): Promise<string> {
  return new TextDecoder().decode(await readArtifact(artifacts, workspaceId, sha));
}

export function textArtifact(text: string): Artifact {
  return artifactOf(text, { mediaType: "text/plain; charset=utf-8" });
}

/** A text within `maxChars`, for a model. Where it is cut, it says how to read the artifact that holds it whole. */
export function excerpt(text: string, maxChars: number, wholeSha256: string, size?: string): string {
  if (text.length <= maxChars) return text;
  const note = `\n[Cut short. ${RUNTIME_TOOLS.readOutput} with ref ${wholeSha256} reads the rest.]`;
  return clip(text, Math.max(1, maxChars - note.length), size) + note;
}
