import { hash } from "node:crypto";
import { posix } from "node:path";
import { parse as parseToml } from "smol-toml";
import { canonicalJson, isRecord } from "#base";
import type { RawPath } from "./paths.ts";

/** What a project's settings file says about its tests. The rest of it, such as a version, is free to change. */
export type TestSettings = {
  /** Of the part that can bear on tests. */
  hash: string;
  /** The tests that its runner would obey it for, just because it is there. */
  governs?: "node" | "python";
  /** Files that its test scripts run or load, from the folder's root. */
  runs?: RawPath[];
};

const ABOUT_THE_PACKAGE =
  /^(version|description|keywords|author|contributors|license|homepage|bugs|repository|funding|private|engines|publishConfig|files|main|module|types|bin|exports|sideEffects|dependencies|(dev|peer|optional)Dependencies)$/;
const TEST_SCRIPT = /^(pre|post)?test(:|$)/;
const PROGRAM =
  /(?:^|[;&|])\s*(?:\w+=\S*\s+)*(?:(?:node|tsx|ts-node|sh|bash|python3?)\s+(?:-\S+\s+)*)?([\w./-]+)/g;
const LOADED = /\s(?:--(?:require|import|config|test-reporter)|-[rc])[= ]([\w./-]+)/g;
/** A test script may also just run the product, which is there to be changed. */
const PRODUCT = /^((src|lib|bin|app|dist|build)\/|(index|main|app|server|cli)\.)/;

/** Undefined for any other file, and for one that can't be parsed. Those are compared whole. */
export function testSettingsIn(path: RawPath, content: Buffer): TestSettings | undefined {
  const name = posix.basename(path);
  const text = () => new TextDecoder().decode(content);
  try {
    if (name === "package.json") return ofPackage(posix.dirname(path), JSON.parse(text()));
    if (name === "pyproject.toml") return ofPyproject(parseToml(text()));
  } catch {
    return undefined;
  }
  if (name.startsWith("vite.config.") && !/\b(vi)?test\b/.test(text())) return { hash: "" };
  const isForRunner = /^((vite|vitest|jest|playwright|ava|karma)\.(config|conf|workspace)\.|\.mocharc)/.test(
    name,
  );
  return isForRunner ? { hash: hash("sha256", content), governs: "node" } : undefined;
}

function ofPackage(folder: RawPath, manifest: unknown): TestSettings {
  const fields = fieldsOf(manifest);
  const runs = Object.entries(fieldsOf(fields.scripts))
    .flatMap(([name, script]) => (TEST_SCRIPT.test(name) && typeof script === "string" ? script : []))
    .flatMap((script) => [...script.matchAll(PROGRAM), ...script.matchAll(LOADED)])
    .map(([, file = ""]) => posix.normalize(file))
    .filter((file) => !PRODUCT.test(file))
    .map((file) => posix.join(folder, file));
  return { hash: hashOf(Object.entries(fields).filter(([name]) => !ABOUT_THE_PACKAGE.test(name))), runs };
}

function ofPyproject({ project, tool }: Record<string, unknown>): TestSettings {
  const tools = Object.entries(fieldsOf(tool)).filter(([name]) => name !== "poetry");
  const plugins = [fieldsOf(project)["entry-points"], fieldsOf(fieldsOf(tool).poetry).plugins];
  const hash = hashOf([...tools, ["plugins", plugins.map(fieldsOf)]]);
  return fieldsOf(tool).pytest ? { hash, governs: "python" } : { hash };
}

function fieldsOf(value: unknown): Record<string, unknown> {
  return isRecord(value) ? value : {};
}

function hashOf(fields: [string, unknown][]): string {
  return hash("sha256", canonicalJson(Object.fromEntries(fields)));
}
