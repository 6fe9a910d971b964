/**
 * A path in the folder with one character for each byte, because a file's name need not be UTF-8.
 * Snapshots are keyed by it. Globs and people get its `readable` form.
 */
export type RawPath = string;

export function bytesOf(path: RawPath): Buffer {
  return Buffer.from(path, "latin1");
}

export function readable(path: RawPath): string {
  return /[\x80-\xff]/.test(path) ? bytesOf(path).toString() : path;
}

export function locate(root: string, path: RawPath): Buffer {
  return Buffer.concat([Buffer.from(`${root}/`), bytesOf(path)]);
}

/** `a` and `a/b` for `a/b/c`. */
export function foldersOf(path: RawPath): RawPath[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

/** Whether a package manager put it there. */
export function isInstalled(path: RawPath): boolean {
  return /(^|\/)(node_modules|site-packages)\//.test(path);
}
