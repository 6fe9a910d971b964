import { canonicalJson, SuretyError } from "#base";
import {
  type AgentDefinition,
  type Config,
  type Middleware,
  type Model,
  type Retriever,
  RUNTIME_TOOLS,
  type Skill,
  type Tool,
  ToolConflictError,
} from "#contracts";
import { sha256 } from "../artifacts.ts";

/** The code that definitions refer to by name. */
export type Registry = {
  readonly models: ReadonlyMap<string, Model>;
  /** Every version of a tool, in the config's order. */
  readonly tools: ReadonlyMap<string, readonly Tool[]>;
  readonly middleware: ReadonlyMap<string, Middleware>;
  readonly skills: ReadonlyMap<string, Skill>;
  readonly retrievers: ReadonlyMap<string, Retriever>;
  /** The config's definitions. They hold the zod schemas of answers, which a stored definition lacks. */
  readonly agents: readonly AgentDefinition[];
};

export type Registrations = Pick<Config, "models" | "tools" | "middleware" | "retrievers" | "agents">;

/** `skills` are the config's folders, already read. */
export function createRegistry(config: Registrations, skills: readonly Skill[] = []): Registry {
  return {
    models: new Map(Object.entries(config.models ?? {})),
    tools: versionsByName(config.tools ?? []),
    middleware: byName(config.middleware ?? [], "middleware"),
    skills: byName(skills, "skills"),
    retrievers: new Map(Object.entries(config.retrievers ?? {})),
    agents: config.agents ?? [],
  };
}

export function schemaHashOf(tool: Tool): string {
  return sha256(canonicalJson(tool.inputSchema));
}

export function isRuntimeTool(name: string): boolean {
  return name.startsWith("@") || Object.values<string>(RUNTIME_TOOLS).includes(name);
}

function versionsByName(tools: readonly Tool[]): Map<string, Tool[]> {
  const versions = new Map<string, Tool[]>();
  for (const tool of new Set(tools)) {
    if (isRuntimeTool(tool.name)) throw new ToolConflictError(tool.name, "the config and Surety itself");
    const others = versions.get(tool.name) ?? [];
    if (others.some(({ version }) => version === tool.version)) {
      throw new ToolConflictError(tool.name, `the config, both at version ${tool.version}`);
    }
    versions.set(tool.name, [...others, tool]);
  }
  return versions;
}

function byName<Item extends { name: string }>(items: readonly Item[], kind: string): Map<string, Item> {
  const named = new Map<string, Item>();
  for (const item of new Set(items)) {
    if (named.has(item.name)) {
      throw new SuretyError(
        "invalid_config",
        `Two of the config's ${kind} are named "${item.name}". Rename or remove one.`,
      );
    }
    named.set(item.name, item);
  }
  return named;
}
