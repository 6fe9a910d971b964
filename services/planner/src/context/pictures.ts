import { LRUCache } from "lru-cache";
import { readArtifact } from "#runtime";
import type { Job } from "../job.ts";

/** Each step sends every picture of its history again. */
const known = new LRUCache<string, string>({
  maxSize: 32 * 1024 * 1024,
  sizeCalculation: ({ length }) => length,
});

/** In base64. */
export async function pictureOf({ runtime, run: { workspaceId } }: Job, sha256: string): Promise<string> {
  const key = `${workspaceId}/${sha256}`;
  const base64 =
    known.get(key) ??
    Buffer.from(await readArtifact(runtime.store.artifacts, workspaceId, sha256)).toString("base64");
  known.set(key, base64);
  return base64;
}
