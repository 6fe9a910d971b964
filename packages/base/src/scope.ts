import picomatch from "picomatch/posix.js";

export const WHOLE_FOLDER = ["**"];

function tidy(glob: string): string {
  const bare = glob.replace(/^(\.\/)+|\/+$/g, "");
  return bare === "" || bare === "." ? "**" : bare;
}

/** Matches paths relative to the folder. A glob that names a folder covers all that is in it. */
export function matcher(globs: readonly string[]): (path: string) => boolean {
  const patterns = globs.map(tidy).flatMap((glob) => [glob, `${glob}/**`]);
  // Without `s`, a line break in a file's name would slip past every wildcard.
  const matches = picomatch(patterns, { dot: true, flags: "s" });
  return (path) => matches(path);
}

/** The part of a glob before its first wildcard: `src/api` for `src/api/*.ts`, and empty for `*.md`. */
export function baseOf(glob: string): string {
  return picomatch.scan(tidy(glob)).base;
}

/** Errs towards overlap: two globs are apart only when neither's base lies within the other's. */
export function scopesOverlap(first: readonly string[], second: readonly string[]): boolean {
  const within = (inner: string, outer: string) => outer === "" || `${inner}/`.startsWith(`${outer}/`);
  const others = second.map(baseOf);
  return first.map(baseOf).some((base) => others.some((other) => within(base, other) || within(other, base)));
}
