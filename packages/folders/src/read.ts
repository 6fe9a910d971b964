import { textIn } from "#base";
import { type ArtifactRef, MAX_ARTIFACT_BYTES, type ToolContext } from "#contracts";
import { readInFolder } from "./access/content.ts";
import { resolveInFolder } from "./access/place.ts";
import { unless } from "./error-codes.ts";

type File = { bytes: Buffer; hash: string };

/** Undefined for a missing file. Throws for a path that leads out of the folder, or to no bounded file. */
export async function readInside(
  path: string,
  { dir, folder }: ToolContext,
  maxBytes = MAX_ARTIFACT_BYTES,
): Promise<File | undefined> {
  return readInFolder(await resolveInFolder(dir, path, folder.hidden), maxBytes);
}

export function readIfPossible(path: string, context: ToolContext): Promise<File | undefined> {
  return readInside(path, context).catch(unless("bad_path", "bad_file"));
}

export function storeFile(path: string, bytes: Buffer, context: ToolContext): ArtifactRef {
  return context.store(bytes, {
    mediaType: textIn(bytes) === undefined ? "application/octet-stream" : "text/plain",
    name: path,
  });
}
