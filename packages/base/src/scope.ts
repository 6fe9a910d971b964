import picomatch from "picomatch/posix.js";

export const WHOLE_FOLDER = ["**"];

function tidy(glob: string): string {
  const bare = glob.replace(/^(\.\/)+|\/+$/g, "");
  return bare === "" || bare === "." ? "**" : bare;
}

/**
 * Matches paths relative to the folder. A glob that names a folder covers all that is in it, and `é` matches
 * whether it is composed or not.
 */
export function matcher(globs: readonly string[]): (path: string) => boolean {
  const patterns = globs.map((glob) => tidy(glob).normalize()).flatMap((glob) => [glob, `${glob}/**`]);
  // Without `s`, a line break in a file's name would slip past every wildcard.
  const matches = picomatch(patterns, { dot: true, flags: "s" });
  return (path) => matches(path.normalize());
}

/** The part of a glob before its first wildcard: `src/api` for `src/api/*.ts`, and empty for `*.md`. */
export function baseOf(glob: string): string {
  return picomatch.scan(tidy(glob)).base;
}

/** Errs towards overlap: two globs are apart only when neither's base lies within the other's. */
export function scopesOverlap(first: readonly string[], second: readonly string[]): boolean {
  const within = (inner: string, outer: string) => outer === "" || `${inner}/`.startsWith(`${outer}/`);
  const basesOf = (globs: readonly string[]) => globs.map((glob) => baseOf(glob).normalize());
  const others = basesOf(second);
  return basesOf(first).some((base) => others.some((other) => within(base, other) || within(other, base)));
}
