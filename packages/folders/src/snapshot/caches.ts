import { lstat, unlink } from "node:fs/promises";
import { unless } from "../error-codes.ts";
import { locate, type RawPath } from "./paths.ts";

/* What merely running tests writes, often inside a protected folder. It is never a change. */

export function isCacheFolder(path: RawPath): boolean {
  return /(^|\/)(\.(pytest|mypy|ruff)_cache|\.hypothesis|node_modules\/\.(cache|vite|vite-temp))$/.test(path);
}

export function isBytecode(path: RawPath): boolean {
  return /(^|\/)__pycache__\/[^/]+\.pyc$/.test(path);
}

/** Python runs cached bytecode in place of its source, so a forged cache would be an unseen edit. */
export async function dropNewBytecode(root: string, bytecode: RawPath[], sinceMs: number): Promise<void> {
  for (const path of bytecode) {
    const file = locate(root, path);
    const stats = await lstat(file).catch(unless("ENOENT"));
    if (stats && stats.ctimeMs >= sinceMs) await unlink(file).catch(unless("ENOENT"));
  }
}
