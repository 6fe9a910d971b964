import { resolve } from "node:path";
import type { AgentDefinition, Config, Model, Repository, Tool, Workspace } from "#contracts";
import { assembleAgent, codeIn, createRegistry, type Registry } from "#runtime";
import { parseConfig } from "./config/schema.ts";
import { readSkills } from "./config/skills.ts";

/** A config that is checked, with its paths made absolute and its code registered. */
export type Project = {
  config: Config<AgentDefinition>;
  registry: Registry;
  /** All that it holds, in its lists and in its agents. */
  models: Model[];
  tools: Tool[];
  repositories: Record<string, Repository>;
  workspaces: Record<string, Workspace>;
  defaultAgent: string | undefined;
  file?: string;
};

/** Relative paths start at `base`. `source` names the config in messages. */
export function projectOf(written: unknown, base: string, source: string): Project {
  const config = parseConfig(written, source);
  const registry = createRegistry(
    config,
    readSkills((config.skills ?? []).map((path) => resolve(base, path))),
  );
  for (const definition of registry.agents) assembleAgent(definition, registry);
  return {
    config: { ...config, agents: registry.agents },
    registry,
    ...codeIn(registry),
    repositories: mapValues(config.repositories, (repository) => {
      const { url, ...rest } = typeof repository === "string" ? { url: repository } : repository;
      return { ...rest, url: isRemote(url) ? url : resolve(base, url) };
    }),
    workspaces: mapValues(config.workspaces, (workspace) =>
      workspace.dir ? { ...workspace, dir: resolve(base, workspace.dir) } : workspace,
    ),
    defaultAgent: config.defaultAgent ?? config.agents?.[0]?.id,
  };
}

/** Throws what the first request to any of the config's models would, such as a missing key. */
export function checkModels({ models }: Project): void {
  for (const model of models) model.checkSettings();
}

/** As git tells them apart: a colon before any slash makes it `scheme://…` or `host:path`. */
function isRemote(url: string): boolean {
  return /^[^/]+:/.test(url);
}

function mapValues<From, To>(record: Record<string, From> | undefined, change: (value: From) => To) {
  return Object.fromEntries(Object.entries(record ?? {}).map(([name, value]) => [name, change(value)]));
}
