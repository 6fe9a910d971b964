import { createHash } from "node:crypto";
import { constants, type Stats } from "node:fs";
import { open } from "node:fs/promises";
import { basename, join } from "node:path";
import { SuretyError } from "#base";
import { codeOf, ifMissing, inParentOf, type Place } from "./place.ts";

export const MAX_FILE_BYTES = 16 * 2 ** 20;

export type Content = { bytes: Buffer; hash: string; stats: Stats };

export function hashOf(bytes: Uint8Array): string {
  return createHash("sha256").update(bytes).digest("hex");
}

/** A regular file's bytes, or undefined when there is none. Anything else is refused with a SuretyError. */
export function readInFolder(place: Place, maxBytes = MAX_FILE_BYTES): Promise<Content | undefined> {
  return inParentOf(place, { create: false }, (parent) => readIn(parent, place, maxBytes))
    .catch(ifMissing)
    .catch(explain(place));
}

export async function readIn(parent: string, place: Place, maxBytes: number): Promise<Content | undefined> {
  const refuse = (why: string) => new SuretyError("bad_file", `${place.path || "."} ${why}.`);
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  const flags = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;
  const handle = await open(join(parent, basename(place.path)), flags).catch(ifMissing);
  if (!handle) return undefined;
  try {
    const stats = await handle.stat();
    if (stats.isDirectory()) throw refuse("is a folder; give the path of a file");
    if (!stats.isFile()) throw refuse("is not a regular file; give the path of one");
    if (stats.size > maxBytes) {
      throw refuse(
        `is too large, at ${stats.size} bytes of at most ${maxBytes}; use a command on a part of it`,
      );
    }
    const { buffer, bytesRead } = await handle.read(Buffer.alloc(stats.size), 0, stats.size, 0);
    const bytes = buffer.subarray(0, bytesRead);
    return { bytes, hash: hashOf(bytes), stats };
  } finally {
    await handle.close();
  }
}

const PROBLEMS = new Map<unknown, string>([
  ["EACCES", "is closed to this user; change its permissions or use another path"],
  ["ENAMETOOLONG", "has too long a name; use a shorter one"],
  ["ENOSPC", "can't be written because the disk is full; free some space"],
  ["ENOTDIR", "lies under something that is not a folder; use another path"],
  ["ENXIO", "is not a regular file; give the path of one"],
  ["EROFS", "is on a read-only file system; use another path"],
]);

/** For `.catch`: the system's own message would name a path under /proc. */
export function explain(place: Place) {
  return (error: unknown): never => {
    const problem = PROBLEMS.get(codeOf(error));
    throw problem ? new SuretyError("bad_file", `${place.path} ${problem}.`, { cause: error }) : error;
  };
}
