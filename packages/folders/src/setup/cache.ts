import { execFile } from "node:child_process";
import { readdir, rename, stat, utimes } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { unless } from "../error-codes.ts";
import { buildOnce, removeTree } from "../volume.ts";

const KEPT_ENTRIES = 8;
/** Longer than a copy takes, so that no entry goes while a run reads it. */
const IN_USE_MS = 3_600_000;

/**
 * Folders of which each run gets a copy of its own, since through a link it could change what the next starts from.
 * Copying many files is slow, so each entry keeps one copy ready, and makes another when that is taken.
 */
export class CopyCache {
  readonly #root: string;
  readonly #closing = new AbortController();
  /** By key, a copy that is being made and that no run waits for yet. */
  readonly #unclaimed = new Map<string, Promise<void>>();
  readonly #copying = new Set<Promise<void>>();

  constructor(root: string) {
    this.#root = root;
  }

  /** An entry's content is in `files` below this. */
  pathOf(key: string): string {
    return join(this.#root, key);
  }

  async take(key: string, to: string, signal: AbortSignal): Promise<void> {
    await utimes(this.pathOf(key), new Date(), new Date());
    const coming = this.#unclaimed.get(key);
    this.#unclaimed.delete(key);
    await coming;
    await rename(join(this.pathOf(key), "spare"), to).catch(() => this.#copy(key, to, signal));
    if (!this.#unclaimed.has(key)) this.#makeSpare(key);
  }

  /** Removes the entries that were used longest ago. */
  async sweep(): Promise<void> {
    const keys = (await readdir(this.#root).catch(unless("ENOENT"))) ?? [];
    if (keys.length <= KEPT_ENTRIES) return;
    const dated = async (key: string) => {
      const stats = await stat(this.pathOf(key)).catch(unless("ENOENT"));
      return { key, usedAt: stats?.mtimeMs ?? 0 };
    };
    const newestFirst = (await Promise.all(keys.map(dated))).sort((a, b) => b.usedAt - a.usedAt);
    for (const { key, usedAt } of newestFirst.slice(KEPT_ENTRIES)) {
      if (Date.now() - usedAt < IN_USE_MS) continue;
      // Under its own name, half an entry would pass for a whole one.
      await rename(this.pathOf(key), this.pathOf(`${key}.old`)).catch(unless("ENOENT", "ENOTEMPTY"));
      await removeTree(this.pathOf(`${key}.old`));
      this.#unclaimed.delete(key);
    }
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.all(this.#copying);
  }

  #makeSpare(key: string): void {
    const copy = (draft: string) => this.#copy(key, draft, this.#closing.signal);
    const copying = buildOnce(join(this.pathOf(key), "spare"), copy)
      // Without a spare, the next run makes its own copy and reports what is wrong.
      .catch(() => {})
      .finally(() => this.#copying.delete(copying));
    this.#copying.add(copying);
    this.#unclaimed.set(key, copying);
  }

  async #copy(key: string, to: string, signal: AbortSignal): Promise<void> {
    await promisify(execFile)("cp", ["-a", `${this.pathOf(key)}/files/.`, to], { signal });
  }
}
