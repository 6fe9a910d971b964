import { canonicalJson } from "#base";
import {
  type Agent,
  type AgentDefinition,
  answerSchemasOf,
  MissingRegistrationError,
  type Model,
  type Pins,
  type PublishedAgent,
  type Tool,
  ToolConflictError,
  withAnswerSchemas,
} from "#contracts";
import { sha256 } from "../artifacts.ts";
import { isRuntimeTool, type Registry, registryFor } from "./registry.ts";
import { hasSchema, shapeHashOf, wordedHashOf } from "./schema-hash.ts";

const DERIVED_VERSION_CHARS = 12;

/**
 * Joins a definition to its code. With `pins`, names mean what they meant when it was published.
 * Without, they mean what the registry has now, and a tool is taken at its last version.
 */
export function assembleAgent(definition: AgentDefinition, shared: Registry, pins?: Pins): Agent {
  const registry = registryFor(definition, shared);
  const { id, retriever } = definition;
  const lookUp = <Item>(items: ReadonlyMap<string, Item>, kind: string, name: string): Item =>
    items.get(name) ?? missing(id, `the ${kind} "${name}"`);
  const modelNamed = (name: string) => findModel(id, name, registry, pins);

  const models = Object.fromEntries(modelNamesOf(definition).map((name) => [name, modelNamed(name)]));
  const tools = toolNamesOf(definition).map((name) => findTool(id, name, registry, pins));
  // Hashed as in the first release, or an upgrade would take unfinished runs' versions from a user's loader.
  const version = definition.version ?? deriveVersion(definition, pinsOf({ models, tools }, wordedHashOf));
  return Object.freeze({
    id,
    version,
    definition: deepFreeze(
      withAnswerSchemas(structuredClone({ ...definition, version }), answerSchemasFor(definition, registry)),
    ),
    model: modelNamed(definition.model),
    models: Object.freeze(models),
    tools: Object.freeze(tools),
    middleware: Object.freeze(
      (definition.middleware ?? []).map((name) => lookUp(registry.middleware, "middleware", name)),
    ),
    skills: Object.freeze((definition.skills ?? []).map((name) => lookUp(registry.skills, "skill", name))),
    ...(retriever !== undefined && { retriever: lookUp(registry.retrievers, "retriever", retriever) }),
  });
}

/** The agent as data again, with what its names mean. */
export function publishedFormOf(agent: Agent, hashOf = shapeHashOf): PublishedAgent {
  return { id: agent.id, version: agent.version, definition: agent.definition, pins: pinsOf(agent, hashOf) };
}

/** Its own, then those of the config's agents of that id: the same version first, and otherwise the last. */
function answerSchemasFor(definition: AgentDefinition, registry: Registry) {
  const namesakes = registry.agents.filter(({ id }) => id === definition.id).toReversed();
  const sameVersion = namesakes.filter(({ version }) => version === definition.version);
  return [...new Set([definition, ...sameVersion, ...namesakes].flatMap(answerSchemasOf))];
}

function pinsOf({ models, tools }: Pick<Agent, "models" | "tools">, hashOf: (tool: Tool) => string): Pins {
  return {
    models: Object.fromEntries(Object.entries(models).map(([name, model]) => [name, model.id])),
    tools: Object.fromEntries(
      tools.map((tool) => [tool.name, { version: tool.version, schemaHash: hashOf(tool) }]),
    ),
  };
}

function deriveVersion(definition: AgentDefinition, pins: Pins): string {
  return sha256(canonicalJson([definition, pins])).slice(0, DERIVED_VERSION_CHARS);
}

function modelNamesOf({ model, fallbackModel, judgeModel, routes = [] }: AgentDefinition): string[] {
  const names = [model, fallbackModel, judgeModel, ...routes.map((route) => route.model)];
  return names.filter((name) => name !== undefined);
}

function toolNamesOf({ id, tools = [] }: AgentDefinition): string[] {
  for (const [position, name] of tools.entries()) {
    if (isRuntimeTool(name)) throw new ToolConflictError(name, `agent "${id}" and Surety itself`);
    if (tools.indexOf(name) < position) throw new ToolConflictError(name, `agent "${id}"`);
  }
  return tools;
}

/** When a name has moved on to a newer model, the pinned one may stay in the config under any other name. */
function findModel(agentId: string, name: string, registry: Registry, pins?: Pins): Model {
  const named = registry.models.get(name);
  if (!pins) return named ?? missing(agentId, `the model "${name}"`);
  const pinned = pins.models[name];
  const candidates = [named, ...registry.models.values()].filter((model) => model !== undefined);
  return (
    candidates.find(({ id }) => id === pinned) ??
    candidates.find(({ replaces }) => replaces?.some((id) => id === pinned)) ??
    missing(agentId, `the model "${pinned}" (its "${name}")`)
  );
}

function findTool(agentId: string, name: string, registry: Registry, pins?: Pins): Tool {
  const versions = registry.tools.get(name) ?? [];
  if (!pins) return versions.at(-1) ?? missing(agentId, `the tool "${name}"`);
  const pin = pins.tools[name];
  const wanted = `the tool "${name}" at version ${pin?.version}`;
  const tool = versions.findLast(({ version }) => version === pin?.version) ?? missing(agentId, wanted);
  if (hasSchema(tool, pin?.schemaHash)) return tool;
  return missing(agentId, `${wanted} with the input schema that it had when the agent was published`);
}

function missing(agentId: string, what: string): never {
  throw new MissingRegistrationError(agentId, what);
}

function deepFreeze<Data>(data: Data): Data {
  if (typeof data === "object" && data !== null) Object.values(data).forEach(deepFreeze);
  return Object.freeze(data);
}
