import { SuretyError } from "#base";
import {
  type Agent,
  type AgentDefinition,
  type Config,
  isAgent,
  type Middleware,
  type Model,
  type Retriever,
  RUNTIME_TOOLS,
  type Skill,
  type Tool,
  ToolConflictError,
} from "#contracts";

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
  /** The config's agents that bring their own code. */
  readonly wholeAgents: readonly Agent[];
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
    agents: (config.agents ?? []).map((agent) => (isAgent(agent) ? agent.definition : agent)),
    wholeAgents: (config.agents ?? []).filter(isAgent),
  };
}

/**
 * What names mean to one agent. The code of the config's Agents of that id comes first, that of the same version
 * before all. No other agent sees it, so two may each have their own `shell`, or their own key for one model.
 */
export function registryFor({ id, version }: AgentDefinition, registry: Registry): Registry {
  const namesakes = registry.wholeAgents.filter((agent) => agent.id === id);
  return [...namesakes, ...namesakes.filter((agent) => agent.version === version)].reduce(
    withCodeOf,
    registry,
  );
}

function withCodeOf(registry: Registry, agent: Agent): Registry {
  const { definition, retriever } = agent;
  const tools = new Map(registry.tools);
  for (const tool of agent.tools) tools.set(tool.name, [...(tools.get(tool.name) ?? []), tool]);
  const retrievers = new Map(registry.retrievers);
  if (definition.retriever && retriever) retrievers.set(definition.retriever, retriever);
  return {
    ...registry,
    models: new Map([...registry.models, ...Object.entries(agent.models)]),
    tools,
    middleware: new Map([...registry.middleware, ...byName(agent.middleware, "middleware")]),
    skills: new Map([...registry.skills, ...byName(agent.skills, "skills")]),
    retrievers,
  };
}

/** Every model and tool in the config, those of its whole Agents included. */
export function codeIn({ models, tools, wholeAgents }: Registry): { models: Model[]; tools: Tool[] } {
  return {
    models: [
      ...new Set([...models.values(), ...wholeAgents.flatMap((agent) => Object.values(agent.models))]),
    ],
    tools: [...new Set([...tools.values(), ...wholeAgents.map((agent) => agent.tools)].flat())],
  };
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
