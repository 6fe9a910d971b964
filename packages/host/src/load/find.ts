import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import { SuretyError } from "#base";

const NAMES = ["ts", "mts", "js", "mjs"].map((extension) => `surety.config.${extension}`);

/** In place of a file's name, this asks for the built-in agent whatever the folders hold. */
export const BUILT_IN = "built-in";

/** The file that was named, else the one here or in the workspace's folder. Undefined means the built-in agent. */
export function findConfig({ config, dir }: { config?: string; dir?: string }): string | undefined {
  const named = config ?? process.env.SURETY_CONFIG;
  if (named === BUILT_IN) return undefined;
  if (!named) return configIn(".") ?? (dir === undefined ? undefined : configIn(dir));
  if (isFile(named)) return resolve(named);
  throw new SuretyError(
    "invalid_config",
    `There is no config file ${named}. Check the path, or write one with "surety init".`,
  );
}

export function configIn(folder: string): string | undefined {
  const found = NAMES.filter((name) => isFile(join(folder, name)));
  if (found.length < 2) return found[0] && resolve(folder, found[0]);
  throw new SuretyError(
    "invalid_config",
    `${resolve(folder)} has ${found.join(" and ")}. Remove one, or choose with --config.`,
  );
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
