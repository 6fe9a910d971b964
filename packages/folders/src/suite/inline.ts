import type { RawPath } from "../snapshot/paths.ts";

/* Rust keeps unit tests in the file that they test, so such a file is part test and part product. */

const START =
  /#\[cfg\((?:all\()?test\b[^\]]*\]\s*(?:#\[[^\]]*\]\s*)*(?:pub(?:\(\w+\))?\s+)?mod\s+(\w+)\s*([{;])/g;
/** Braces, and all that may hold a brace without being one. */
const BRACE = /[{}]|\/\/.*|\/\*[\s\S]*?\*\/|\br(#*)"[\s\S]*?"\1|"(?:\\[\s\S]|[^"\\])*"|'(?:\\[^']*|[^'\\])'/g;

type Module = { name: string; start: number; end: number };

function modulesIn(path: RawPath, text: string): Module[] {
  if (!path.endsWith(".rs")) return [];
  const modules: Module[] = [];
  for (const { 0: head, 1: name = "", 2: opener, index: start } of text.matchAll(START)) {
    if (start < (modules.at(-1)?.end ?? 0)) continue;
    const body = start + head.length;
    modules.push({ name, start, end: opener === ";" ? body : body + lengthOfBlock(text.slice(body)) });
  }
  return modules;
}

function lengthOfBlock(text: string): number {
  let depth = 1;
  for (const { 0: token, index } of text.matchAll(BRACE)) {
    depth += token === "{" ? 1 : token === "}" ? -1 : 0;
    if (depth === 0) return index + 1;
  }
  return text.length;
}

export function inlineTests(path: RawPath, text: string): string {
  return modulesIn(path, text)
    .map(({ start, end }) => text.slice(start, end))
    .join("\n");
}

/** The new text with the old one's test modules, each where its namesake is. */
export function withInlineTestsOf(path: RawPath, before: string, after: string): string {
  const old = modulesIn(path, before);
  const take = (index: number) =>
    old
      .splice(index, 1)
      .map(({ start, end }) => before.slice(start, end))
      .join("");
  const replaced = replaceModules(path, after, ({ name }) => {
    const index = old.findIndex((module) => module.name === name);
    return index < 0 ? "" : take(index);
  });
  return [replaced, ...old.map(({ start, end }) => before.slice(start, end))].join("\n");
}

function replaceModules(path: RawPath, text: string, replace: (module: Module) => string): string {
  let [result, position] = ["", 0];
  for (const module of modulesIn(path, text)) {
    result += text.slice(position, module.start) + replace(module);
    position = module.end;
  }
  return result + text.slice(position);
}
