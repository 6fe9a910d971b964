import { posix } from "node:path";
import { readPlainFile } from "../snapshot/disk.ts";
import { isInstalled, locate, type RawPath } from "../snapshot/paths.ts";
import type { Snapshot } from "../snapshot/snapshot.ts";

const MAX_TEXT_BYTES = 2 ** 20;

/** The project's own files, for looking up what names what. */
export type Project = {
  paths: RawPath[];
  /** Empty for a file that is large or not text. */
  textOf: (path: RawPath) => string;
  named: (...names: string[]) => RawPath[];
  /** The file at that path, or else those that it could be from another folder. */
  endingIn: (path: string) => RawPath[];
};

export function isText(content: Uint8Array): boolean {
  return content.length <= MAX_TEXT_BYTES && !content.includes(0);
}

/** A character for each byte, as in a `RawPath`. Like npm, make and Python, it passes over a BOM and a CR. */
export function rawTextOf(content: Buffer): string {
  return content
    .toString("latin1")
    .replace(/^\xef\xbb\xbf/, "")
    .replaceAll("\r\n", "\n");
}

export function projectIn(root: string, { entries }: Snapshot): Project {
  const paths = [...entries].flatMap(([path, { ignored }]) => (ignored || isInstalled(path) ? [] : path));
  const byName = new Map<string, RawPath[]>();
  for (const path of paths) {
    const alike = byName.get(posix.basename(path)) ?? [];
    byName.set(posix.basename(path), alike);
    alike.push(path);
  }
  const named = (...names: string[]) => names.flatMap((name) => byName.get(name) ?? []);
  return {
    paths,
    named,
    textOf(path) {
      const content = readPlainFile(locate(root, path));
      return content && isText(content) ? rawTextOf(content) : "";
    },
    endingIn(path) {
      const tail = path.replace(/^(\$\w+\/|\.\.\/|\/)+/, "");
      const alike = named(posix.basename(tail)).filter((other) => `/${other}`.endsWith(`/${tail}`));
      return alike.includes(tail) ? [tail] : alike;
    },
  };
}
