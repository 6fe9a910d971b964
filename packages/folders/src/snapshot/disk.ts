import { type BigIntStats, closeSync, constants, fstatSync, openSync, readFileSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { MAX_ARTIFACT_BYTES } from "#contracts";
import { hasCode } from "../error-codes.ts";

const TURN_MS = 10;

/**
 * A scan makes tens of thousands of file calls, which are several times quicker when synchronous.
 * Awaiting the returned function between them keeps heartbeats and other calls going.
 */
export function takingTurns(signal: AbortSignal): () => Promise<void> {
  let turnBegan = performance.now();
  return async () => {
    if (performance.now() - turnBegan < TURN_MS) return;
    await setImmediate();
    signal.throwIfAborted();
    turnBegan = performance.now();
  };
}

/** Undefined where the path is closed to us, or has changed under the scan: others may be at work. */
export function ifPossible<Value>(call: () => Value): Value | undefined {
  try {
    return call();
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR", "ELOOP", "EINVAL", "EACCES", "EPERM", "ENAMETOOLONG"))
      return undefined;
    throw error;
  }
}

/** Undefined for all but a readable, regular file of bounded size. */
export function readPlainFile(file: Buffer, maxBytes = MAX_ARTIFACT_BYTES): Buffer | undefined {
  return ifPossible(() => {
    const descriptor = openSync(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    try {
      const stats = fstatSync(descriptor);
      return stats.isFile() && stats.size <= maxBytes ? readFileSync(descriptor) : undefined;
    } finally {
      closeSync(descriptor);
    }
  });
}

/** Changes with every write. A program can set a file's mtime, but only the kernel sets its ctime. */
export function stampOf(stats: BigIntStats): string {
  return `${stats.ino}:${stats.size}:${stats.ctimeNs}`;
}
