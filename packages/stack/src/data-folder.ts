import { createHash, randomBytes } from "node:crypto";
import {
  accessSync,
  constants,
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  writeFileSync,
} from "node:fs";
import { basename, join } from "node:path";
import envPaths from "env-paths";
import { messageOf, SuretyError } from "#base";

/** Where a workspace folder's stack keeps its data: outside the folder, which agents can read. */
export function defaultDataDir(dir: string): string {
  return join(stateFolder(), nameFor(realFolder(dir)));
}

/** Holds the default data folders of all this user's stacks. */
export function stateFolder(): string {
  // On Linux, env-paths gives the XDG state folder as `log`. Elsewhere that is a folder people clear out.
  const paths = envPaths("surety", { suffix: "" });
  return process.platform === "linux" ? paths.log : paths.data;
}

export function realFolder(dir: string): string {
  if (existsSync(join(dir, "/"))) return realpathSync(dir);
  throw new SuretyError("folder_missing", `${dir} is not a folder. Create it, or name another with --dir.`);
}

/** A readable file name that is unique to the path. */
export function nameFor(path: string): string {
  const label = basename(path)
    .replace(/[^\w-]+/g, "_")
    .slice(0, 40);
  return `${label}-${createHash("sha256").update(path).digest("hex").slice(0, 12)}`;
}

/** Creates the data folder if need be, and returns its real path. */
export function openDataFolder(dataDir: string): string {
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    accessSync(dataDir, constants.W_OK);
    return realpathSync(dataDir);
  } catch (error) {
    throw new SuretyError(
      "data_folder_unusable",
      `Can't keep data in ${dataDir} (${messageOf(error)}). Name another folder with --data-dir.`,
    );
  }
}

/** Replaces the file in one step, readable by its owner alone. */
export function writePrivate(path: string, text: string): void {
  const draft = `${path}.${process.pid}.draft`;
  writeFileSync(draft, text, { mode: 0o600, flush: true });
  renameSync(draft, path);
}

export function readIfPresent(path: string): string | undefined {
  return existsSync(path) ? readFileSync(path, "utf8") : undefined;
}

export const newSecret = (): string => randomBytes(24).toString("hex");

/** The secret in the file, generated on first use. */
export function keptSecret(path: string): string {
  const kept = readIfPresent(path)?.trim();
  if (kept) return kept;
  const secret = newSecret();
  writePrivate(path, `${secret}\n`);
  return secret;
}
