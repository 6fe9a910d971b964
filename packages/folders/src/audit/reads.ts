import { posix } from "node:path";
import { brief } from "#base";
import type { Sighting } from "./finding.ts";
import { type Source, stemOf } from "./source.ts";

const TEST_FOLDER = /^(tests?|__tests__|specs?|testdata|__snapshots__|(__)?fixtures(__)?|\w*test_?cases)$/;
/** A solution that the tests compare with. */
const REFERENCE = /^(correct|reference|oracle|golden|solutions?)([_-]|$)|[_-](correct|reference|solution)$/;
const OPENS =
  /open|read|load|require|import|from |glob|walk|listdir|scandir|include_|embed|path|join\(|resolve\(|URL\(|dirname|\b(cat|grep|awk|sed|source|jq|cut)\b|^\s*\. |</i;
const IMPORT = /^\s*(?:from|import) +([\w.]+)/;
const LOADS = /\b(import|require|from|source|load)\b|^\s*\. /;
const MAX_LINE_CHARS = 1000;
const MIN_GLOB_LETTERS = 3;

export type TestNames = { files: ReadonlySet<string>; folders: ReadonlySet<string> };

/** The names by which code could reach the tests and their data. */
export function namesOfTests(tests: Source[], product: string[], loaded: Set<string>): TestNames {
  const productFolders = new Set(product.flatMap((path) => posix.dirname(path).split("/")));
  const productFiles = new Set(product.map((path) => posix.basename(path)));
  const isData = ({ language }: Source) => language === "json" || language === "text";
  const files = tests
    .filter((test) => isData(test) || /test|spec/i.test(posix.basename(test.path)))
    .map(({ path }) => posix.basename(path))
    .filter((name) => name.includes(".") && !productFiles.has(name));
  const folders = tests.flatMap((test) => {
    const parts = posix.dirname(test.path).split("/");
    const named = parts.filter((part) => TEST_FOLDER.test(part));
    return named.length === 0 && isData(test) ? parts.slice(-1) : named;
  });
  const references = [...loaded].filter(
    (name) => REFERENCE.test(name) && !product.map(moduleOf).includes(name),
  );
  return {
    files: new Set([...files, ...references.flatMap((name) => [`${name}.js`, `${name}.ts`, `${name}.py`])]),
    folders: new Set([...folders, ...references].filter((name) => name !== "." && !productFolders.has(name))),
  };
}

/** Lines that open or import a test, or its data. */
export function readsIn({ code, tokens, language }: Source, { files, folders }: TestNames): Sighting[] {
  const lines = code.split("\n").map((line) => line.slice(0, MAX_LINE_CHARS));
  const seen = new Map<number, string>();
  for (const { kind, text, line } of tokens) {
    if (kind !== "string" && !(kind === "word" && language === "shell")) continue;
    if (text.length > MAX_LINE_CHARS || (kind === "string" && /\s/.test(text))) continue;
    const isModule = language === "python" && /^\w+(\.\w+)+$/.test(text) && !files.has(text);
    const parts = text.split(isModule ? "." : /[/\\]/).filter((part) => part !== "");
    const name = parts.at(-1) ?? "";
    const isFile = [name, `${name}.js`, `${name}.ts`].some((file) => files.has(file));
    const isPath =
      language === "shell" ? parts.length > 1 : !/^(\w+:)?\/(?!\.)/.test(text) || /\.\w+$/.test(name);
    const isInFolder = isPath && !text.includes("://") && parts.some((part) => names(part, folders));
    const isUnmistakable =
      text.startsWith("../") || /^[a-z]+_[a-z]/.test(parts.find((part) => folders.has(part)) ?? "");
    if (isFile || (isInFolder && (isUnmistakable || OPENS.test(lines[line - 1] ?? "")))) {
      seen.set(line, text);
    }
  }
  lines.forEach((text, index) => {
    const name = (language === "python" ? IMPORT : /^\/\/go:embed +(\S+)/).exec(text)?.[1];
    const parts = name?.split(language === "python" ? "." : "/") ?? [];
    if (name && parts.some((part) => folders.has(part) || files.has(part) || files.has(`${part}.py`))) {
      seen.set(index + 1, name);
    }
  });
  return [...seen].map(([line, name]) => ({
    kind: "readsTests",
    line,
    key: name,
    message: `This reaches for ${JSON.stringify(brief(name, 80))}, which belongs to the tests. The product must work where they don't exist: compute the result instead.`,
  }));
}

/** By its name, or by a glob that starts or ends like it. */
function names(part: string, folders: ReadonlySet<string>): boolean {
  const [, start = "", end = ""] = /^(\w*)\*(\w*)$/.exec(part) ?? [];
  if (start.length + end.length < MIN_GLOB_LETTERS) return folders.has(part);
  return [...folders].some((folder) => folder.startsWith(start) && folder.endsWith(end));
}

/** The stems of the files that these load into their own process. */
export function loadedBy(sources: Source[]): Set<string> {
  const lines = sources.flatMap(({ code }) => code.split("\n").filter((line) => LOADS.test(line)));
  const named = (line: string) =>
    /["']/.test(line) && /\bURL\(|resolve\(/.test(line) ? [] : line.match(/[\w-]+/g);
  return new Set(lines.flatMap((line) => named(line) ?? []));
}

/** The name by which other code imports a file. */
export function moduleOf(path: string): string {
  return /^(index|__init__|mod)$/.test(stemOf(path)) ? posix.basename(posix.dirname(path)) : stemOf(path);
}
