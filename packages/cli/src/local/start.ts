import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { z } from "zod";
import {
  activateAgents,
  BUILT_IN,
  type ConfigVersions,
  checkModels,
  defaultFolder,
  findConfig,
  loadProject,
  preparePlaces,
  takeNewestFormat,
} from "#host";
import { type Stack, startStack } from "#stack";
import type { ProjectFlags } from "../flags.ts";
import { note, paint } from "../terminal.ts";
import { dataDirOf } from "./find.ts";

export type StackFlags = ProjectFlags & {
  port: number;
  databaseUrl?: string;
  natsUrl?: string;
  /** How long an outage of a model is waited out, unless the model or the environment says. */
  retryForMs?: number;
};

/** `sources` are the files whose change would change the config. */
export type LocalStack = Stack & {
  dir: string;
  dataDir: string;
  config?: string;
  sources: string[];
  versions: ConfigVersions;
};

/** Checks all that it can before it starts anything. `by` goes on record for the agents that it activates. */
export async function startLocalStack(flags: StackFlags, by: string): Promise<LocalStack> {
  const dataDir = dataDirOf(flags);
  const config = findConfig(flags);
  const project = await loadProject(config, dataDir);
  checkModels(project);
  const dir = defaultFolder(project, flags.dir);
  preparePlaces({ dir, dataDir });

  const { port, databaseUrl, natsUrl } = flags;
  let versions: ConfigVersions = {};
  const stack = await startStack({
    dir,
    dataDir,
    config,
    port,
    databaseUrl,
    natsUrl,
    by,
    env: {
      SURETY_MODEL_RETRY_MS: process.env.SURETY_MODEL_RETRY_MS || String(flags.retryForMs ?? ""),
      SURETY_CONFIG: BUILT_IN,
      SURETY_LOG_LEVEL: process.env.SURETY_LOG_LEVEL || "warn",
    },
    bin: join(dirname(createRequire(import.meta.url).resolve("surety/package.json")), "bin/surety.js"),
    async prepare({ databaseUrl }) {
      const refusal = await takeNewestFormat(databaseUrl);
      if (refusal) note(refusal);
      versions = await activateAgents(project, databaseUrl, by);
    },
    onLog: (line, source) =>
      source === "stack" ? note(line) : note(paint("dim", `${source}: `), readable(line)),
  });
  return { ...stack, dir, dataDir, config, sources: project.sources, versions };
}

const LogLine = z.object({
  msg: z.string(),
  reason: z.string().optional(),
  code: z.string().optional(),
  runId: z.string().optional(),
  err: z.object({ message: z.string() }).optional(),
});

/** A service logs JSON. What a tool prints passes as it is. */
function readable(line: string): string {
  try {
    const { msg, runId, err, reason, code } = LogLine.parse(JSON.parse(line));
    return [runId && `run ${runId}`, msg, reason ?? code, err?.message].filter(Boolean).join(": ");
  } catch {
    return line;
  }
}
