import type { z } from "zod";
import {
  type Agent,
  type AgentDefinition,
  type ContextFor,
  defineAgent as defineByNames,
  type JsonSchema,
  type Middleware,
  type Model,
  type Retriever,
  type Tool,
} from "#contracts";
import { configFolder } from "#folders";
import { assembleAgent } from "#runtime";
import { projectOf } from "./project.ts";

type Definition = Parameters<typeof defineByNames>[0];

type Code<Output, Tools, Hooks> = {
  /** From `openai`, `anthropic` or `fromAiSdk`, or your own. */
  model: Model;
  /** Takes over a task when `model` fails for good. */
  fallbackModel?: Model;
  /** Judges the clauses that are plain sentences. */
  judgeModel?: Model;
  /** More models, by the names that `routes` use. */
  models?: Record<string, Model>;
  /** The only tools that the model may call. */
  tools?: Tools;
  /** Hooks around each model request and each call. */
  middleware?: Hooks;
  /** SKILL.md folders, or folders of them. In a config, a relative path starts at its file. */
  skills?: readonly string[];
  /** Finds passages for the model, once a task. */
  retriever?: Retriever;
  /** A zod schema, or a JSON Schema, that the answer must fit. The result's `output` is the parsed answer. */
  output?: z.ZodType<Output> | JsonSchema;
};

export type AgentParts<Output = unknown, Tools = readonly Tool[], Hooks = readonly Middleware[]> = Omit<
  Definition,
  keyof Code<Output, Tools, Hooks>
> &
  Code<Output, Tools, Hooks>;

/** An Agent, for a config, a runner or a loader. Its `output` and its tools' `context` give a run its types. */
export function defineAgent<
  Output = unknown,
  const Tools extends readonly Tool[] = readonly Tool[],
  const Hooks extends readonly Middleware[] = readonly Middleware[],
>(parts: AgentParts<Output, Tools, Hooks>): Agent<Output, ContextFor<Tools[number] | Hooks[number]>>;
/** An agent as plain data, whose model and tools are names in the config. */
// The compiler explains a mistake in either form by the last signature, so that one admits both.
export function defineAgent(definition: Definition | AgentParts): AgentDefinition;
export function defineAgent(written: AgentParts | Definition): Agent | AgentDefinition {
  return holdsCode(written) ? createAgent(written) : defineByNames(written);
}

function holdsCode(written: AgentParts | Definition): written is AgentParts {
  return typeof written.model === "object";
}

/** The first release's name for `defineAgent` with a model and tools by value. */
export function createAgent(parts: AgentParts): Agent {
  const { model, fallbackModel, judgeModel, models, tools, middleware, skills, retriever, ...data } = parts;
  const { registry } = projectOf(
    {
      models: {
        ...models,
        model,
        ...(fallbackModel && { fallbackModel }),
        ...(judgeModel && { judgeModel }),
      },
      tools,
      middleware,
      skills,
      retrievers: retriever && { retriever },
    },
    configFolder.getStore() ?? ".",
    `agent "${data.id}"`,
  );
  const definition = defineByNames({
    ...data,
    model: "model",
    fallbackModel: fallbackModel && "fallbackModel",
    judgeModel: judgeModel && "judgeModel",
    tools: tools?.map((tool) => tool.name),
    middleware: middleware?.map(({ name }) => name),
    skills: skills && [...registry.skills.keys()],
    retriever: retriever && "retriever",
  });
  return assembleAgent(definition, registry);
}
