import { readFileSync } from "node:fs";
import { basename, sep } from "node:path";
import { createJiti } from "jiti";
import { brief, decodeText, isRecord, messageOf, SuretyError } from "#base";
import * as contracts from "#contracts/public";
import * as tools from "#tools";
import * as surety from "../public.ts";

/** A config gets the running copy of Surety, so it works in a folder where none is installed. */
const virtualModules = { surety, "surety/tools": tools, "surety/contracts": contracts };

/**
 * Runs a config file. `sources` are it and the project's own modules that it imported. Compiled code is
 * kept only in `cacheDir`, because an agent or another user could write to jiti's usual places.
 */
export async function evaluateConfig(file: string, cacheDir?: string) {
  const jiti = createJiti(file, { virtualModules, fsCache: cacheDir ?? false, interopDefault: true });
  const before = new Set(Object.keys(jiti.cache));
  let written: unknown;
  try {
    const source = decodeText(readFileSync(file));
    const exports: unknown = await jiti.evalModule(source, {
      filename: file,
      async: true,
      forceTranspile: true,
    });
    written = await configAmong(exports);
  } catch (cause) {
    const problem = brief(messageOf(cause).split("\nRequire stack:")[0] ?? "", 500);
    throw new SuretyError("invalid_config", `Can't load ${placeOf(cause, file)}: ${problem}`, { cause });
  }
  if (!isRecord(written)) {
    throw new SuretyError(
      "invalid_config",
      `${basename(file)} exports no config. End it with: export default defineConfig({ … })`,
    );
  }
  const imported = Object.keys(jiti.cache).filter(
    (path) => !before.has(path) && !path.includes(`${sep}node_modules${sep}`),
  );
  return { written, sources: [...new Set([file, ...imported])] };
}

/** The default export, or all of a CommonJS module's. */
function configAmong(exports: unknown): unknown {
  if (!isRecord(exports)) return undefined;
  if (Object.hasOwn(exports, "default")) return exports.default;
  return Object.hasOwn(exports, "__esModule") || Object.keys(exports).length === 0 ? undefined : exports;
}

/** The file's name, with the line where the error's stack has one. */
function placeOf(error: unknown, file: string): string {
  const [, ...frames] = (error instanceof Error ? (error.stack ?? "") : "").split("\n    at ");
  const line = frames.map((frame) => /^\d+/.exec(frame.split(`${file}:`)[1] ?? "")?.[0]).find(Boolean);
  return basename(file) + (line ? `:${line}` : "");
}
