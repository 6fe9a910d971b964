import { matcher } from "#base";

/** Decides how far a scan goes into what git ignores. */
export type Watch = {
  covers(path: string): boolean;
  /** False only if no path in the folder can be covered. */
  reaches(folder: string): boolean;
};

export function watching(globs: readonly string[]): Watch {
  const byDepth: ((folder: string) => boolean)[] = [];
  return {
    covers: matcher(globs),
    reaches(folder) {
      const depth = folder.split("/").length;
      byDepth[depth] ??= matcher(globs.map((glob) => firstSegments(glob, depth)));
      return byDepth[depth](folder);
    },
  };
}

/** Stops early at a segment that may stand for several. */
function firstSegments(glob: string, count: number): string {
  const segments = glob.split("/").filter((segment) => segment !== "" && segment !== ".");
  const open = segments.findIndex((segment) => /\*\*|[{(]/.test(segment));
  return segments.slice(0, open === -1 ? count : Math.min(open, count)).join("/");
}

/** Git changes its own files at every turn, so only a glob that names `.git` looks at them. */
export function namesGit(glob: string): boolean {
  return glob.split("/").includes(".git");
}
