import { randomUUID } from "node:crypto";
import { type FileHandle, lstat, open, readdir, rename, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { SuretyError } from "#base";
import { type Content, explain, hashOf, MAX_FILE_BYTES, readIn } from "./content.ts";
import { ifMissing, inParentOf, type Place } from "./place.ts";

const DRAFT = /^\.surety-[0-9a-f]{16}-[0-9a-f-]{36}\.tmp$/;
const ABANDONED_AFTER_MS = 10_000;

/**
 * Replaces a file with what `change` makes of it, atomically and one writer at a time, across processes.
 *
 * The draft is also the lock. A writer creates its own and then looks for others: of two writers, at
 * least one sees the other and backs off. An abandoned draft is deleted, which also fences its owner,
 * because it then has nothing to rename.
 */
export function swapFile<Changed extends { bytes: Buffer }>(
  place: Place,
  signal: AbortSignal,
  change: (current: Content | undefined) => Changed,
): Promise<Changed> {
  const name = basename(place.path);
  const prefix = `.surety-${hashOf(Buffer.from(name)).slice(0, 16)}-`;
  return inParentOf(place, { create: true }, async (parent) => {
    for (let tries = 1; ; tries++) {
      signal.throwIfAborted();
      const own = `${prefix}${randomUUID()}.tmp`;
      const draft = await open(join(parent, own), "wx");
      try {
        const rivals = (await liveDrafts(parent)).filter(
          (other) => other.startsWith(prefix) && other !== own,
        );
        if (rivals.length === 0) {
          const current = await readIn(parent, place, MAX_FILE_BYTES);
          const changed = change(current);
          await fill(draft, changed.bytes, current);
          signal.throwIfAborted();
          await rename(join(parent, own), join(parent, name)).catch((error) => {
            ifMissing(error);
            throw new SuretyError(
              "conflict",
              `Another writer took over ${place.path}; read it and try again.`,
            );
          });
          return changed;
        }
      } finally {
        await draft.close();
        await rm(join(parent, own), { force: true });
      }
      await sleep(Math.random() * Math.min(10 * tries, 200));
    }
  }).catch(explain(place));
}

async function liveDrafts(parent: string): Promise<string[]> {
  const live: string[] = [];
  for (const name of (await readdir(parent)).filter((entry) => DRAFT.test(entry))) {
    const stats = await lstat(join(parent, name)).catch(ifMissing);
    if (!stats) continue;
    if (Math.abs(Date.now() - stats.mtimeMs) < ABANDONED_AFTER_MS) live.push(name);
    else await rm(join(parent, name), { force: true });
  }
  return live;
}

async function fill(draft: FileHandle, bytes: Buffer, replaced: Content | undefined) {
  if (replaced) {
    if (process.getuid?.() === 0) await draft.chown(replaced.stats.uid, replaced.stats.gid);
    await draft.chmod(replaced.stats.mode & 0o777);
  }
  await draft.writeFile(bytes);
  await draft.sync();
}
