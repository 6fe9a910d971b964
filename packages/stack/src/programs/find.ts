import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, realpathSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import { promisify } from "node:util";
import envPaths from "env-paths";
import picomatch from "picomatch";
import { messageOf, SuretyError } from "#base";
import { isRoot, makeOpenFolder, postgresAccount } from "./account.ts";
import { unpackFromApt } from "./apt.ts";
import { catalog, installAdvice, installerOf, type ProgramName, thisSystem } from "./catalog.ts";

export interface Program {
  path: string;
  major: number;
  /** What the program needs in its environment: the way to libraries that were unpacked with it. */
  env: Record<string, string>;
}

export interface FindOptions {
  /** Told when a download starts. Default: standard error. */
  onLog?: (line: string) => void;
  /** Preferred over newer versions: a Postgres cluster opens only with the version that made it. */
  major?: number;
}

/** Finds a program on this system or, failing that, unpacks it from the system's package source. */
export async function findProgram(name: ProgramName, options: FindOptions = {}): Promise<Program> {
  const { onLog = console.error, major } = options;
  const { title, folders, packages } = catalog[name];
  const tree = join(cacheFolder(), name);
  const onPath = (process.env.PATH ?? "").split(delimiter).filter(isAbsolute);
  const unpacked = () => usable(name, ["/usr/bin", ...folders], tree);

  const found = [...(await usable(name, [...onPath, ...folders])), ...(await unpacked())];
  const best = found.find((program) => program.major === major) ?? found[0];
  if (best) return best;

  const system = thisSystem();
  const missing = (why: string) =>
    new SuretyError("program_missing", `${title} is not installed${why}. ${installAdvice(name, system)}`);
  if (installerOf(system)?.manager !== "apt") throw missing("");

  if (!existsSync(tree)) {
    onLog(`${title} is not installed: unpacking it from the system's package source into ${tree}`);
    try {
      if (isRoot()) makeOpenFolder(dirname(tree));
      else mkdirSync(dirname(tree), { recursive: true });
      await unpackFromApt(packages.apt, tree);
    } catch (error) {
      throw missing(`, and fetching it failed (${messageOf(error).trim().split("\n").at(-1)})`);
    }
  }
  const [fetched] = await unpacked();
  if (!fetched) throw missing(`, and the copy in ${tree} is too old or does not run (delete it to refetch)`);
  return fetched;
}

/** Root's home is closed to the account that runs Postgres, so root uses the system's cache folder. */
export function cacheFolder(): string {
  return isRoot() ? "/var/cache/surety" : envPaths("surety", { suffix: "" }).cache;
}

/** The copies in `folders` (below `tree`, if given) that run and are new enough. */
async function usable(name: ProgramName, folders: string[], tree = ""): Promise<Program[]> {
  const paths = folders
    .flatMap((folder) => expand(tree + folder))
    .map((folder) => join(folder, name))
    .filter((path) => existsSync(path))
    .map((path) => realpathSync(path));
  const libraries = tree ? [...expand(`${tree}/usr/lib/*-linux-*`), ...expand(`${tree}/lib/*-linux-*`)] : [];
  const env: Program["env"] = libraries.length > 0 ? { LD_LIBRARY_PATH: libraries.join(":") } : {};
  const probed = await Promise.all([...new Set(paths)].map((path) => probe(name, path, env)));
  return probed.filter((program) => program !== undefined);
}

async function probe(name: ProgramName, path: string, env: Program["env"]): Promise<Program | undefined> {
  const account = name === "postgres" ? postgresAccount() : undefined;
  try {
    const { stdout } = await promisify(execFile)(path, ["--version"], { env, cwd: "/", ...account });
    const [, major = 0, minor = 0] = (/(\d+)(?:\.(\d+))?/.exec(stdout) ?? []).map(Number);
    const [oldestMajor, oldestMinor] = catalog[name].oldest;
    const newEnough = major > oldestMajor || (major === oldestMajor && minor >= oldestMinor);
    return newEnough ? { path, major, env } : undefined;
  } catch {
    return undefined;
  }
}

/** The folders that match a pattern with stars in one segment, highest version first. */
function expand(pattern: string): string[] {
  const [, parent, segment, rest = ""] = /^([^*]*)\/([^/]*\*[^/]*)(.*)$/.exec(pattern) ?? [];
  if (!parent || !segment) return [pattern];
  if (!existsSync(parent)) return [];
  const matcher = picomatch(segment);
  return readdirSync(parent)
    .filter((entry) => matcher(entry))
    .sort((a, b) => b.localeCompare(a, "en", { numeric: true }))
    .map((entry) => join(parent, entry, rest));
}
