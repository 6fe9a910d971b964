import { posix } from "node:path";
import { isRecord } from "#base";
import type { RawPath } from "../snapshot/paths.ts";
import type { Project } from "./project.ts";

/* Follows a check's command through npm scripts and make targets. It reads shell as a person skims it. */

const LAUNCHER =
  /^(\w+=.*|-.*|\d+[smh]?|!|if|then|else|elif|do|while|env|exec|time|timeout|command|source|\.|run|npx|uv|poetry|pipenv|coverage|cross-env|c8|nyc|tsx|ts-node|deno|bun|\$\(\w+\)|(.*\/)?(node|(ba|da|z)?sh|python[\d.]*|ruby|perl|php|bats))$/;

/** A file that a command runs. It is `judged` where its exit code counts, and not what it prints. */
export type Program = { path: RawPath; judged: boolean };

export function wordsOf(text: string): string[] {
  return text.match(/[^\s"'`=<>|&;(){}]+/g) ?? [];
}

/** The command, and the scripts and recipes that it leads to. */
export function expand(command: string, project: Project): string[] {
  const commands = new Set([command]);
  for (const text of commands) {
    const words = new Set(wordsOf(text));
    if (
      ["npm", "yarn", "pnpm", "bun", "turbo", "npm-run-all", "run-s", "run-p"].some((name) => words.has(name))
    )
      for (const script of scriptsNamed(words, project)) commands.add(script);
    if (words.has("make") || text.includes("$(MAKE)"))
      for (const recipe of recipesNamed(words, project)) commands.add(recipe);
  }
  return [...commands];
}

function scriptsNamed(words: Set<string>, project: Project): string[] {
  const isNamed = (name: string) => words.has(name) || (name === "test" && words.has("t"));
  return project.named("package.json").flatMap((path) => {
    const scripts = jsonIn(project.textOf(path))?.scripts;
    return Object.entries(isRecord(scripts) ? scripts : {}).flatMap(([name, script]) =>
      typeof script === "string" && (isNamed(name) || isNamed(name.replace(/^(pre|post)/, ""))) ? script : [],
    );
  });
}

function jsonIn(text: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isRecord(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

function recipesNamed(words: Set<string>, project: Project): string[] {
  const text = project.named("Makefile", "GNUmakefile", "makefile").map(project.textOf).join("\n");
  const rules = [...text.matchAll(/^(\w[^\n:=]*):(?!=)(.*)((?:\n\t.*)*)/gm)];
  const isFor = (rule: RegExpExecArray, names: Set<string>) =>
    wordsOf(rule[1] ?? "").some((name) => names.has(name));
  const asked = rules.filter((rule) => isFor(rule, words));
  const reached = new Set(asked.length > 0 ? asked : rules.slice(0, 1));
  for (const [, , needs = ""] of reached)
    for (const rule of rules) if (isFor(rule, new Set(wordsOf(needs)))) reached.add(rule);
  return [...reached].map(([, , , recipe = ""]) => recipe.replaceAll(/\n\t[@+-]*/g, "\n"));
}

/** The project's files that a piece of shell runs or sources. */
export function programsIn(shell: string, project: Project): Program[] {
  const text = shell
    .replaceAll(/\$\(dirname [^)]*\)|\$\{[^}]*\}|\\\n|\d?>&\d/g, "")
    .replaceAll(/\$\((\w+)\)/g, "env");
  return [...text.matchAll(/(\$\(|`)?([^\n;&|()`]+)(&&|\|\||\| *tee\b|[&|])?/g)].flatMap(
    ([, inner, part = "", next]) => {
      const words = part.trim().replaceAll(/["']/g, "").split(/\s+/);
      const at = words.findIndex((word) => !LAUNCHER.test(word));
      const word = words[at] ?? "";
      const file = words[at - 1] === "-m" ? `${word.replaceAll(".", "/")}.py` : word;
      const judged = !inner && next !== "|" && next !== "&";
      const isPath = /[./]/.test(file) || at > 0;
      return isPath ? project.endingIn(posix.normalize(file)).map((path) => ({ path, judged })) : [];
    },
  );
}
