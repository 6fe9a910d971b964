import { posix } from "node:path";
import { parse as parseToml } from "smol-toml";
import { canonicalJson, decodeText, isRecord } from "#base";
import { readPlainFile } from "../snapshot/disk.ts";
import { locate, type RawPath } from "../snapshot/paths.ts";
import { childrenOf, statIn } from "./tree.ts";

const LISTS =
  /^(package-lock\.json|npm-shrinkwrap\.json|yarn\.lock|pnpm-lock\.yaml|bun\.lock|(uv|poetry|pdm|Pipfile|composer|Gemfile)\.lock|Pipfile|setup\.py|.*requirements.*\.txt)$/;

export function isManifest(path: RawPath): boolean {
  return LISTS.test(posix.basename(path)) || /(^|\/)(package\.json|pyproject\.toml)$/.test(path);
}

/** What a manifest says about dependencies, as text with an entry on each line. */
export function dependenciesIn(path: RawPath, content: Uint8Array = new Uint8Array()): string[] {
  const text = decodeText(content);
  const name = posix.basename(path);
  if (LISTS.test(name))
    return text.split(/[\r\n]/).flatMap((line) => (/^\s*[^\s#]/.test(line) ? line.trimEnd() : []));
  try {
    return entriesIn(name === "package.json" ? JSON.parse(text) : parseToml(text), false);
  } catch {
    return [];
  }
}

function entriesIn(value: unknown, isWithinList: boolean): string[] {
  if (Array.isArray(value)) return isWithinList ? value.map(canonicalJson) : [];
  if (!isRecord(value)) return [];
  return Object.entries(value).flatMap(([key, inner]) =>
    isWithinList && !Array.isArray(inner)
      ? `${key} ${canonicalJson(inner)}`
      : entriesIn(inner, isWithinList || /dependenc|^(overrides|resolutions)$/i.test(key)),
  );
}

/** An installed package, and its files and folders. Two of one `version` are taken to be alike. */
export type Package = { name: string; version: string; paths: RawPath[] };

/** What npm, pnpm, Yarn or pip has put in an installed folder. */
export function packagesIn(root: string, folder: RawPath): Package[] {
  if (folder.endsWith("node_modules")) return nodePackages(root, folder);
  return sitePackagesIn(root, folder).flatMap((site) => pythonPackages(root, site));
}

/** Only real folders, so that nothing is read from outside the root. */
function inside(root: string, folder: RawPath): RawPath[] {
  return statIn(root, folder)?.isDirectory() ? childrenOf(root, folder) : [];
}

export function sitePackagesIn(root: string, folder: RawPath): RawPath[] {
  if (folder.endsWith("site-packages")) return [folder];
  const versions = inside(root, `${folder}/lib`).flatMap((version) => inside(root, version));
  return versions.filter((path) => path.endsWith("/site-packages") && statIn(root, path)?.isDirectory());
}

const textAt = (root: string, path: RawPath) => readPlainFile(locate(root, path))?.toString("latin1") ?? "";

function nodePackages(root: string, folder: RawPath): Package[] {
  return inside(root, folder)
    .flatMap((path) => (/\/(@[^/]+|\.bin|\.pnpm)$/.test(path) ? inside(root, path) : path))
    .map((path) => ({
      name: path.slice(folder.length + 1),
      version: /"version":\s*"([^"]*)"/.exec(textAt(root, `${path}/package.json`))?.[1] ?? "",
      paths: [path],
    }));
}

function pythonPackages(root: string, site: RawPath): Package[] {
  return inside(root, site).flatMap((path) => {
    const [, name, version] = /([^/]+)-([^-/]+)\.dist-info$/.exec(path) ?? [];
    if (!name || !version) return [];
    const tops = textAt(root, `${path}/RECORD`).match(/^\w[\w.-]*(?=[/,])/gm) ?? [];
    return { name, version, paths: [...new Set([path, ...tops.map((top) => `${site}/${top}`)])] };
  });
}
