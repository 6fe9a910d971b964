import { execFile } from "node:child_process";
import {
  chmodSync,
  readFileSync,
  readlinkSync,
  renameSync,
  type Stats,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { promisify } from "node:util";
import { childrenOf, clear, listTree, statIn } from "../room/tree.ts";
import { bytesOf, locate, type RawPath } from "../snapshot/paths.ts";

/** What a setup did to a checkout. A folder that it added stands for all that is in it. */
export type Outputs = { added: RawPath[]; changed: RawPath[]; removed: RawPath[] };

const stampOf = (stats: Stats) => (stats.isDirectory() ? "folder" : `${stats.ino}:${stats.ctimeMs}`);
const isGit = (path: RawPath) => /(^|\/)\.git$/.test(path);

export async function outputsOf(root: string, setup: () => Promise<void>, signal: AbortSignal) {
  const items = await listTree(root, childrenOf(root, ""), { signal, skip: isGit });
  const before = new Map(items.map(({ path, stats }) => [path, stampOf(stats)]));
  await setup();

  const outputs: Outputs = { added: [], changed: [], removed: [] };
  const queue = childrenOf(root, "");
  for (const path of queue) {
    const stats = isGit(path) ? undefined : statIn(root, path);
    if (!stats) continue;
    if (!before.has(path)) outputs.added.push(path);
    else if (before.get(path) !== stampOf(stats)) outputs.changed.push(path);
    else if (stats.isDirectory()) for (const child of childrenOf(root, path)) queue.push(child);
    before.delete(path);
  }
  return { ...outputs, removed: [...before.keys()] };
}

export function moveOutputs({ added, changed }: Outputs, from: string, to: string): void {
  for (const path of [...added, ...changed]) {
    const stats = statIn(from, path);
    // Only a folder that may be written can change its parent.
    if (stats?.isDirectory()) chmodSync(locate(from, path), stats.mode | 0o200);
    renameSync(locate(from, path), clear(to, path));
  }
}

/** The text files and symlinks below `root` that name `place`, as a Python environment's scripts name their own. */
export async function mentionsOf(place: string, root: string, signal: AbortSignal): Promise<RawPath[]> {
  const target = `${place.replace(/[\\*?[]/g, "\\$&")}*`;
  // grep exits with 1 where it finds nothing.
  const script = 'find . -lname "$2" -print0 && { LC_ALL=C grep -rlIF --null -- "$1" . || test $? = 1; }';
  const options = { cwd: root, signal, encoding: "latin1", maxBuffer: Infinity } as const;
  const { stdout } = await promisify(execFile)("/bin/sh", ["-c", script, "sh", place, target], options);
  return stdout.split("\0").flatMap((path) => path.slice("./".length) || []);
}

export function relocate(root: string, mentions: RawPath[], from: string, to: string): void {
  const [before = "", after = ""] = [from, to].map((place) => Buffer.from(place).toString("latin1"));
  const renamed = (text: string) => bytesOf(text.split(before).join(after));
  for (const path of mentions) {
    const stats = statIn(root, path);
    if (stats?.isSymbolicLink()) {
      symlinkSync(renamed(readlinkSync(locate(root, path), "latin1")), clear(root, path));
    } else if (stats) {
      const content = renamed(readFileSync(locate(root, path), "latin1"));
      writeFileSync(clear(root, path), content, { mode: stats.mode });
    }
  }
}
