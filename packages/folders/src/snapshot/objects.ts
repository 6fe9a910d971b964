import { createHash, randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { lstat, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { unless } from "../error-codes.ts";
import { GitError, type GitOptions, git } from "../git.ts";
import { submodulesIn } from "../submodules.ts";
import type { RunFiles } from "../volume.ts";
import { bytesOf, type RawPath } from "./paths.ts";
import type { Entry } from "./snapshot.ts";

const MAX_READ_BYTES = 2 ** 30;

/** A path and what is to stand there: nothing, for a file to remove. */
export type Placement = [path: RawPath, entry: Entry | undefined];

export function blobId(content: Uint8Array): string {
  return createHash("sha1").update(`blob ${content.length}\0`).update(content).digest("hex");
}

/**
 * A run's private git repository, which holds file contents and makes diffs of them. It is never pointed at
 * the folder, so no configuration, attribute or hook there has a say.
 */
export class ObjectStore {
  readonly #path: string;
  readonly #signal: AbortSignal;

  private constructor(path: string, signal: AbortSignal) {
    this.#path = path;
    this.#signal = signal;
  }

  static async open({ objects }: RunFiles, signal: AbortSignal): Promise<ObjectStore> {
    if (!existsSync(objects)) {
      const draft = `${objects}.${randomUUID()}`;
      await git(["init", "--bare", "--template=", draft], { signal });
      await rename(draft, objects).catch(unless("ENOTEMPTY", "EEXIST"));
    }
    return new ObjectStore(objects, signal);
  }

  /** One process and one pack for any number of files. */
  async add(contents: AsyncIterable<Uint8Array>): Promise<void> {
    const blob = (content: Uint8Array) =>
      Buffer.concat([Buffer.from(`blob\ndata ${content.length}\n`), content]);
    async function* input() {
      for await (const content of contents) yield blob(content);
      // Git names a pack by its content, and would fail on the lock of a parallel or crashed scan's twin.
      yield blob(Buffer.from(randomUUID()));
    }
    const quickly = ["-c", "core.compression=1", "-c", "fastimport.unpackLimit=0"];
    await this.#git([...quickly, "fast-import", "--quiet", "--depth=0"], { input: input() });
  }

  /** Contents by id. Those past `maxBytes` are left out. */
  async read(ids: string[], maxBytes = MAX_READ_BYTES): Promise<Map<string, Buffer>> {
    const contents = new Map<string, Buffer>();
    if (ids.length === 0) return contents;
    const input = [Buffer.from(`${[...new Set(ids)].join("\n")}\n`)];
    const { output } = await this.#git(["cat-file", "--batch", "--buffer"], { input, maxBytes });
    for (let at = 0; ; ) {
      const start = output.indexOf("\n", at) + 1;
      const [id = "", , size] = output.toString("latin1", at, start - 1).split(" ");
      const end = start + Number(size);
      if (start === 0 || !(end <= output.length)) return contents;
      contents.set(id, output.subarray(start, end));
      at = end + 1;
    }
  }

  /** The tree of these files, laid over `base`. `refusal` is git's word on names that it won't hold. */
  async tree(placements: Placement[], base?: string): Promise<{ id: string; refusal: string }> {
    const env = { GIT_INDEX_FILE: join(this.#path, `index.${randomUUID()}`) };
    const input = [bytesOf(placements.map(indexLine).join(""))];
    try {
      if (base) await this.#git(["read-tree", "--end-of-options", base], { env });
      const { complaint } = await this.#git(["update-index", "-z", "--index-info"], { env, input });
      const { output } = await this.#git(["write-tree"], { env });
      return { id: output.toString().trim(), refusal: complaint };
    } finally {
      await rm(env.GIT_INDEX_FILE, { force: true });
    }
  }

  diff(from: string, to: string, options: { binary: boolean; maxBytes: number }) {
    const form = options.binary ? ["--binary", "--full-index"] : [];
    const args = [
      "-c",
      "core.quotePath=false",
      "diff-tree",
      "-r",
      "-p",
      ...form,
      "--end-of-options",
      from,
      to,
    ];
    return this.#git(args, { maxBytes: options.maxBytes });
  }

  async submodulesIn(commit: string): Promise<string[]> {
    return [...(await submodulesIn(this.#path, commit, this.#signal)).keys()];
  }

  /** What the folder's own index lists. It can only add files to a scan, so it needs no trust. */
  async trackedIn(root: string): Promise<RawPath[]> {
    const index = join(root, ".git", "index");
    const stats = await lstat(index).catch(unless("ENOENT", "ENOTDIR", "EACCES", "ELOOP"));
    if (!stats?.isFile()) return [];
    try {
      const { output } = await this.#git(["ls-files", "-z"], { env: { GIT_INDEX_FILE: index } });
      return output.toString("latin1").split("\0").slice(0, -1);
    } catch (error) {
      if (error instanceof GitError) return [];
      throw error;
    }
  }

  #git(args: string[], options: Partial<GitOptions> = {}) {
    return git(["--git-dir", this.#path, ...args], { ...options, signal: this.#signal });
  }
}

function indexLine([path, entry]: Placement): string {
  if (!entry) return `0 ${"0".repeat(40)}\t${path}\0`;
  const fileMode = entry.mode & 0o100 ? "100755" : "100644";
  return `${entry.link === undefined ? fileMode : "120000"} ${entry.hash}\t${path}\0`;
}
