import { lstat, readdir } from "node:fs/promises";
import { join, sep } from "node:path";

/** The same letters, composed or not. macOS and some archives store `é` as `e` and an accent. */
export const composed = (name: string) => name.normalize("NFC");

/** What a reader can hardly tell apart: case, kinds of space, quote and dash, and invisible characters. */
export function appearanceOf(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/\p{Cf}/gu, "")
    .replace(/[‘’ʼ]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/\p{Pd}/gu, "-")
    .replace(/ +$/, "");
}

/** In JSON's quotes, with all but ASCII escaped, so that a model sees the difference and can type it. */
export function spelledOut(text: string): string {
  return JSON.stringify(text).replace(
    /[^ -~]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** `path` within `root`, with each missing name replaced by the only one beside it that has the same `keyOf`. */
export async function respell(root: string, path: string, keyOf: (name: string) => string): Promise<string> {
  const names = path.split(sep);
  let folder = root;
  for (const [index, name] of names.entries()) {
    let stats = await lstat(join(folder, name)).catch(() => undefined);
    if (!stats) {
      const key = keyOf(name);
      const entries = await readdir(folder).catch(() => []);
      const [alike, another] = entries.filter((entry) => keyOf(entry) === key);
      if (alike === undefined || another !== undefined) break;
      names[index] = alike;
      stats = await lstat(join(folder, alike)).catch(() => undefined);
    }
    // A symlink may lead out of the folder, where nothing may be listed.
    if (!stats?.isDirectory()) break;
    folder = join(folder, names[index] ?? name);
  }
  return names.join(sep);
}
