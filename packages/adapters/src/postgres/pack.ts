import { promisify } from "node:util";
import { deflateRaw, deflateRawSync } from "node:zlib";
import type { Artifact, Format } from "#contracts";
import type { Bucket } from "../s3.ts";
import type { Db } from "./database.ts";
import { upload } from "./objects.ts";

/** Shorter content shrinks by a hundred bytes or so, which is not worth the time. */
const LEAST_TO_DEFLATE = 512;
/** Below this, the trip to the thread pool costs more than the work. */
const DEFLATE_INLINE_BYTES = 32 * 1024;
/** By default zlib sets up 256 KB for each call, which for a short reply is most of the cost. */
const SMALL_TABLES = { windowBits: 12, memLevel: 4, chunkSize: 2048 };
/** Anything longer goes to S3, if there is a bucket. */
const LARGE_BYTES = 256 * 1024;

export type PackedArtifact = {
  sha256: Buffer;
  mediaType: string;
  name: string | null;
  bytes: number;
  deflated: boolean;
  content: Uint8Array;
  object: string | null;
};

/** Makes an artifact's row. */
export type Pack = (workspaceId: string, artifact: Artifact) => Promise<PackedArtifact>;

export function packer(db: Db, bucket: Bucket | undefined, format: () => Promise<Format>): Pack {
  return async (workspaceId, artifact) => {
    const { ref, content } = artifact;
    const { mediaType, name = null } = ref;
    // The first release would read an empty file.
    const isForS3 = bucket && content.length > LARGE_BYTES && (await format()) > 1;
    const object = (isForS3 && (await upload(db, bucket, workspaceId, artifact))) || null;
    const stored = object ? new Uint8Array() : await shrunk(content);
    const deflated = !object && stored !== content;
    const sha256 = Buffer.from(ref.sha256, "hex");
    return { sha256, mediaType, name, bytes: content.length, deflated, content: stored, object };
  };
}

/**
 * Postgres compresses nothing under 2 KB, which is where most of a provider's replies are. The end of a deflated
 * file can't be read without the rest, so a large one is deflated only if that would halve its start.
 */
async function shrunk(content: Uint8Array): Promise<Uint8Array> {
  if (content.length < LEAST_TO_DEFLATE) return content;
  if (
    content.length > LARGE_BYTES &&
    (await shrunk(content.subarray(0, LARGE_BYTES))).length > LARGE_BYTES / 2
  )
    return content;
  const small =
    content.length <= DEFLATE_INLINE_BYTES
      ? deflateRawSync(content, SMALL_TABLES)
      : await promisify(deflateRaw)(content);
  return small.length < content.length ? small : content;
}
