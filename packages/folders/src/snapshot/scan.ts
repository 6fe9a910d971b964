import { readlinkSync } from "node:fs";
import { readFile, realpath } from "node:fs/promises";
import { relative } from "node:path";
import { matcher } from "#base";
import type { Guard, ToolContext } from "#contracts";
import { unless } from "../error-codes.ts";
import { type RunFiles, replaceFile } from "../volume.ts";
import { ifPossible, readPlainFile, stampOf, takingTurns } from "./disk.ts";
import { blobId, ObjectStore } from "./objects.ts";
import { isInstalled, locate, type RawPath, readable } from "./paths.ts";
import { testSettingsIn } from "./settings.ts";
import { type Entry, type Snapshot, saveSnapshot } from "./snapshot.ts";
import { type Found, walk } from "./walk.ts";

/** Past this, a scan still hashes files, but a diff can only name them. */
const MAX_STORED_BYTES = 1024 ** 3;
/** A second write within one tick of the file system's clock leaves the stamp as it was. */
const CLOCK_TICK_MS = 2000;

export type Scan = { id: string; snapshot: Snapshot; objects: ObjectStore; bytecode: RawPath[] };

/** What the last scan found at each path, with the stamp that vouches for it, if one does. */
type Stamps = Map<RawPath, { entry: Entry; stamp?: string }>;

/** The first scan, which fixes what later ones take in. */
export async function scanBaseline(files: RunFiles, context: ToolContext, guards: Guard[]): Promise<Scan> {
  const objects = await ObjectStore.open(files, context.signal);
  // What the agent does to ignored files never reaches a clean room, so its guards need not look there.
  const watched = guards.flatMap(({ kind, globs, cleanRoom }) =>
    kind === "writeScope" || cleanRoom ? [] : globs,
  );
  return scan(files, context, objects, { watched, tracked: await objects.trackedIn(context.dir) });
}

export async function rescan(files: RunFiles, context: ToolContext, baseline: Snapshot): Promise<Scan> {
  const { entries, watched, ignoreFiles } = baseline;
  const tracked = [...entries].flatMap(([path, entry]) => (entry.ignored ? [] : [path]));
  return scan(files, context, await ObjectStore.open(files, context.signal), {
    watched,
    tracked,
    ignoreFiles,
  });
}

async function scan(
  files: RunFiles,
  { dir, folder, signal }: ToolContext,
  objects: ObjectStore,
  terms: { watched: string[]; tracked: RawPath[]; ignoreFiles?: Snapshot["ignoreFiles"] },
): Promise<Scan> {
  const settledBeforeMs = Date.now() - CLOCK_TICK_MS;
  const root = await realpath(dir);
  const hidden = await relativeTo(root, [...folder.hidden, files.home]);
  const tracked = new Set(terms.tracked);
  const { found, bytecode, ignoreFiles } = await walk({ ...terms, root, hidden, tracked, signal });
  const isProtected = matcher(terms.watched);
  const known = await loadStamps(files);
  const stamps: Stamps = new Map();

  async function* newContents() {
    const giveWay = takingTurns(signal);
    let storedBytes = 0;
    for (const file of found) {
      await giveWay();
      const { path, stats, ignored } = file;
      const remembered = known.get(path);
      const last = Boolean(remembered?.entry.ignored) === ignored ? remembered : undefined;
      // On tmpfs a write through mmap can leave even the ctime alone, so protected sources are always read.
      if (last?.stamp === stampOf(stats) && (ignored || !isProtected(readable(path)))) {
        stamps.set(path, last);
        continue;
      }
      const { entry, content } = read(root, file);
      if (last?.entry.stored && last.entry.hash === entry.hash) entry.stored = true;
      else if (content && !ignored && storedBytes + content.length <= MAX_STORED_BYTES) {
        entry.stored = true;
        storedBytes += content.length;
        yield content;
      }
      stamps.set(path, { entry, stamp: stats.ctimeMs < settledBeforeMs ? stampOf(stats) : undefined });
    }
  }

  // Contents go first, so that whatever a crash leaves names only what the store holds.
  await objects.add(newContents());
  await replaceFile(files.stamps, JSON.stringify([...stamps]));
  const entries = new Map([...stamps].map(([path, { entry }]) => [path, entry]));
  const snapshot = { entries, ignoreFiles, watched: terms.watched };
  return { id: await saveSnapshot(files, snapshot), snapshot, objects, bytecode };
}

function read(root: string, { path, stats, ignored }: Found): { entry: Entry; content?: Buffer } {
  const file = locate(root, path);
  const link = stats.isSymbolicLink() ? ifPossible(() => readlinkSync(file, "buffer")) : undefined;
  const content = link ?? readPlainFile(file);
  const hash = content ? blobId(content) : stampOf(stats);
  const mode = Number(stats.mode) & 0o700;
  const tests = content && !link && !isInstalled(path) ? testSettingsIn(path, content) : undefined;
  const entry = { hash, mode, link: link?.toString("latin1"), ignored: ignored || undefined, tests };
  return { entry, content };
}

async function loadStamps(files: RunFiles): Promise<Stamps> {
  return new Map(JSON.parse((await readFile(files.stamps, "utf8").catch(unless("ENOENT"))) ?? "[]"));
}

/** Those outside the root come out as `../…`, which no walk meets. */
export async function relativeTo(root: string, paths: string[]): Promise<Set<string>> {
  const real = await Promise.all(paths.map((path) => realpath(path).catch(() => path)));
  return new Set(real.map((path) => relative(root, path)));
}
