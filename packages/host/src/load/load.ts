import { mkdir } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { configFolder } from "#folders";
import { type Project, projectOf } from "../project.ts";

export type LoadedProject = Project & {
  /** The files whose change would change the config. */
  sources: string[];
};

/** Without a file, the built-in agent. With a `dataDir`, a config is compiled once for all processes. */
export async function loadProject(file: string | undefined, dataDir?: string): Promise<LoadedProject> {
  if (file === undefined) {
    const { builtInConfig } = await import("./built-in.ts");
    return { ...projectOf(builtInConfig(), ".", "built-in config"), sources: [] };
  }
  const { evaluateConfig } = await import("./evaluate.ts");
  const cache = dataDir && (await privateCacheIn(dataDir));
  const { written, sources } = await configFolder.run(dirname(file), () => evaluateConfig(file, cache));
  return { ...projectOf(written, dirname(file), basename(file)), file, sources };
}

/** Left to jiti, a new data folder would be open to every user. Where there can be none, a config loads without. */
function privateCacheIn(dataDir: string): Promise<string | undefined> {
  const cache = join(dataDir, "compiled");
  return mkdir(cache, { recursive: true, mode: 0o700 }).then(
    () => cache,
    () => undefined,
  );
}
