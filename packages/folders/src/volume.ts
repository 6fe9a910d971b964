import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { link, mkdir, readdir, readFile, rename, rm, rmdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { Id, type RunKey } from "#contracts";
import { unless } from "./error-codes.ts";

const run = promisify(execFile);

/** Where a run keeps what it knows about its folder. Of these, only `checkout` is ever in a tool's reach. */
export type RunFiles = ReturnType<typeof runFiles>;

export function runFiles(volume: string, { workspaceId, runId }: RunKey) {
  const home = join(volume, "runs", Id.parse(workspaceId), Id.parse(runId));
  return {
    home,
    checkout: join(home, "checkout"),
    baseCommit: join(home, "base-commit"),
    /** Present where the baseline was taken again, after the checkout was lost. */
    rebuilt: join(home, "rebuilt"),
    setup: join(home, "setup"),
    objects: join(home, "objects.git"),
    snapshots: join(home, "snapshots"),
    stamps: join(home, "stamps.json"),
    suite: join(home, "suite.json"),
    seed: join(home, "seed"),
    rooms: join(home, "rooms"),
    installs: join(home, "installs"),
    builds: join(home, "builds"),
    cache: join(home, "cache"),
    inventories: join(home, "inventories"),
  };
}

/** What the runs on a volume start from. No tool can reach it. */
export function sharedFiles(volume: string) {
  return { mirrors: join(volume, "mirrors"), setups: join(volume, "setups") };
}

export const volumeId = (volume: string) => lastingId(join(volume, "id"));
export const marker = (volume: string, workspaceId: string) =>
  lastingId(join(volume, "markers", Id.parse(workspaceId)));

/** Linking fails where the file already is, so executors that start together agree on the first. */
async function lastingId(path: string): Promise<string> {
  if (!existsSync(path)) {
    const draft = await writeDraft(path, randomUUID());
    await link(draft, path).catch(unless("EEXIST"));
    await rm(draft);
  }
  return readFile(path, "utf8");
}

/** Removes in place: whatever a crash or an error leaves behind is met again by the next sweep. */
export async function sweep(volume: string, isFinished: (run: RunKey) => Promise<boolean>): Promise<void> {
  const failures: unknown[] = [];
  for (const workspaceId of await idsIn(join(volume, "runs"))) {
    const workspace = join(volume, "runs", workspaceId);
    const runIds = await idsIn(workspace);
    if (runIds.length === 0) await rmdir(workspace).catch(unless("ENOENT", "ENOTEMPTY"));
    for (const runId of runIds) {
      if (!(await isFinished({ workspaceId, runId }))) continue;
      await removeTree(join(workspace, runId)).catch((error: unknown) => failures.push(error));
    }
  }
  if (failures.length > 0) throw failures[0];
}

async function idsIn(folder: string): Promise<string[]> {
  const names = (await readdir(folder).catch(unless("ENOENT"))) ?? [];
  return names.filter((name) => Id.safeParse(name).success);
}

/** Unlike `fs.rm`, this copes with read-only folders (Go's module cache) and paths of any depth. */
export async function removeTree(path: string): Promise<void> {
  const remove = () => run("rm", ["-rf", "--", path]);
  await remove().catch(async () => {
    await Promise.allSettled([run("chmod", ["-R", "u+rwX", "--", path])]);
    await remove();
  });
}

/** The folder is there whole or not at all, whoever else builds it, and whatever a crash left of it. */
export async function buildOnce(path: string, build: (draft: string) => Promise<unknown>): Promise<void> {
  if (existsSync(path)) return;
  const draft = `${path}.${randomUUID()}`;
  await mkdir(draft, { recursive: true, mode: 0o700 });
  try {
    await build(draft);
    await rename(draft, path).catch(unless("ENOTEMPTY", "EEXIST"));
  } finally {
    if (existsSync(draft)) await removeTree(draft);
  }
}

/** A reader, in any process, finds the old content or the new. */
export async function replaceFile(path: string, content: string): Promise<void> {
  await rename(await writeDraft(path, content), path);
}

async function writeDraft(path: string, content: string): Promise<string> {
  const draft = `${path}.${randomUUID()}`;
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  await writeFile(draft, content, { flush: true });
  return draft;
}
