import ignore, { type Ignore } from "ignore";

/** Git's rules as they hold in one folder: its own .gitignore after those of the folders above. */
export type IgnoreRules = Ignore;

export function noRules(): IgnoreRules {
  return ignore({ ignoreCase: false, allowRelativePaths: true });
}

export function withIgnoreFile(above: IgnoreRules, folder: string, text: string): IgnoreRules {
  const lines = text
    .replace(/^\uFEFF/, "")
    .split(/\r?\n/)
    .filter((line) => !/^(#|!?\/? *$)/.test(line));
  return noRules()
    .add(above)
    .add(folder === "" ? lines : lines.map((line) => fromRoot(folder, line)));
}

/** Restates a nested rule from the root. As in git, a slash before its end anchors a rule to its folder. */
function fromRoot(folder: string, line: string): string {
  const negation = line.startsWith("!") ? "!" : "";
  const pattern = line.slice(negation.length);
  const anchored = pattern.trimEnd().slice(0, -1).includes("/");
  const base = folder.replace(/[\\*?[]/g, "\\$&");
  return `${negation}/${base}/${anchored ? pattern.replace(/^\//, "") : `**/${pattern}`}`;
}
