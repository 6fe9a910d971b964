import { z } from "zod";
import { isRecord, parseUserData } from "#base";
import { splitAnswerSchemas, withAnswerSchemas } from "./answer-schemas.ts";
import { Budget } from "./budget.ts";
import { type Check, type Clause, StandingContract } from "./contract.ts";
import type { Middleware, Retriever, Skill } from "./middleware.ts";
import type { Model } from "./model.ts";
import { Id, JsonSchema, Label, Sha256, Version } from "./names.ts";
import { ArgumentPatterns } from "./pattern.ts";
import type { Tool } from "./tool.ts";

/** A rule applies when all that it names matches. In a pattern, `*` stands for any text. */
export const PolicyRule = z.strictObject({
  decision: z.enum(["allow", "deny", "ask"]),
  tool: z.string().optional(),
  workspace: z.string().optional(),
  user: z.string().optional(),
  arguments: ArgumentPatterns.optional(),
  reason: z.string().optional(),
});
export type PolicyRule = z.infer<typeof PolicyRule>;

export const Planning = z.strictObject({
  /** The agents that this one may delegate to. It only permits: each must be published too. */
  allowAgents: z.array(Id).optional(),
  maxDepth: z.int().min(1).optional(),
  /** Whether the model may write a task graph. */
  graph: z.boolean().optional(),
  maxReplans: z.int().nonnegative().optional(),
  /** How many tasks of a run may be at work at once. */
  concurrency: z.int().min(1).optional(),
});

export const PLANNING_DEFAULTS = { maxDepth: 2, graph: true, maxReplans: 3, concurrency: 8 };

/** One way to take a request. The first whose conditions all hold is used. */
export const Route = z.strictObject({
  name: Id,
  /** Read by a model, when `routeByModel` is set and no route's conditions hold. */
  description: z.string().optional(),
  when: z
    .strictObject({
      /** Any of these words is in the request. */
      mentions: z.array(z.string().min(1)).optional(),
      hasImages: z.boolean().optional(),
      tokensAbove: z.int().optional(),
      deadlineWithinMs: z.int().optional(),
      costBelowUsd: z.number().optional(),
    })
    .optional(),
  model: z.string().optional(),
  tools: z.array(z.string()).optional(),
  skill: z.string().optional(),
  agentId: Id.optional(),
  /** Whether the model is offered a task graph. */
  graph: z.boolean().optional(),
  /** A question that a person must approve before any work starts. */
  approval: z.string().optional(),
});
export type Route = z.infer<typeof Route>;

/** An agent as plain data. Code is referred to by name, and lives in the config. */
export const AgentDefinition = z.strictObject({
  /** What a caller gives as `agentId`. */
  id: Id,
  /** If absent, a hash of the definition, its models' ids, and its tools' versions and input schemas. */
  version: Version.optional(),
  /** Shown to an agent that may delegate to this one. */
  name: Label.optional(),
  /** What it is for. Agents that may delegate to it read this, over MCP and A2A too. */
  description: z.string().optional(),
  /** The start of the model's system text. */
  instructions: z.string(),
  model: z.string(),
  /** Takes over a task when `model` fails for good. */
  fallbackModel: z.string().optional(),
  judgeModel: z.string().optional(),
  tools: z.array(z.string()).optional(),
  middleware: z.array(z.string()).optional(),
  skills: z.array(z.string()).optional(),
  retriever: z.string().optional(),
  /** Rules that allow, deny or ask about a call. The first that applies decides. Without one, a call is allowed. */
  policy: z.array(PolicyRule).optional(),
  /** How long an approval may wait. Then the call is refused, and the run goes on. */
  approvalTimeoutMs: z.int().positive().optional(),
  /** The most that a run may use. A caller can lower it, never raise it. */
  budget: Budget.optional(),
  contract: StandingContract.optional(),
  /** Existing tests and test configuration must not change. */
  protectTests: z.boolean().optional(),
  /** A model adds clauses to the contract before the work starts. */
  draftContract: z.boolean().optional(),
  output: JsonSchema.optional(),
  /** The model may ask the user a question, and the run waits for the answer. */
  askUser: z.boolean().optional(),
  /** A chat shows the arguments and results of all tools, or of these. Otherwise it shows only names. */
  showToolDetails: z.union([z.boolean(), z.array(z.string())]).optional(),
  /** The model may sleep, and wait for signals. */
  waits: z.boolean().optional(),
  /** The model may propose memories, and is shown those that fit the request. */
  memory: z.boolean().optional(),
  /** Several users' turns under one `conversationId` form one history. Otherwise each user has their own. */
  sharedConversations: z.boolean().optional(),
  /** How old history is shortened: to a list of what was done, or to a model's summary. */
  compaction: z.enum(["digest", "model"]).optional(),
  /** Lets the model write plans, and delegate to `allowAgents`. Each of those must be published too. */
  planning: Planning.optional(),
  /** Ways to take a request, each with its own model, tools or specialist. */
  routes: z.array(Route).optional(),
  /** A model picks the route when no route's conditions hold. */
  routeByModel: z.boolean().optional(),
});
export type AgentDefinition = z.infer<typeof AgentDefinition>;

type WrittenClause = Omit<Clause, "check"> & { check: Check | { kind: "schema"; schema: z.ZodType } };

export function defineAgent(
  definition: Omit<AgentDefinition, "output" | "contract"> & {
    output?: JsonSchema | z.ZodType;
    /** What every run of this agent must prove, beside its caller's contract. */
    contract?: Omit<z.infer<typeof StandingContract>, "acceptance"> & {
      acceptance?: (string | WrittenClause)[];
    };
  },
): AgentDefinition {
  return parseAgent(definition, `agent "${definition.id}"`);
}

/** `owner` names the definition in messages. */
export function parseAgent(written: unknown, owner: string): AgentDefinition {
  const { data, schemas } = splitAnswerSchemas(written, owner);
  return withAnswerSchemas(parseUserData(AgentDefinition, data, owner), schemas);
}

/** What a definition's names meant when it was published. */
export const Pins = z.strictObject({
  models: z.record(z.string(), z.string()),
  tools: z.record(z.string(), z.strictObject({ version: Version, schemaHash: Sha256 })),
});
export type Pins = z.infer<typeof Pins>;

export type PublishedAgent = { id: string; version: string; definition: AgentDefinition; pins: Pins };

/** A definition joined to its code. It is immutable, so any number of runs can share it. */
export interface Agent<Output = unknown, Context = unknown> {
  /** For the compiler alone: the types of a run's `output` and `context`. */
  readonly types?: { output: Output; context: Context };
  readonly id: string;
  readonly version: string;
  readonly definition: AgentDefinition;
  readonly model: Model;
  /** Every model that the definition names, `model` included. */
  readonly models: Readonly<Record<string, Model>>;
  readonly tools: readonly Tool[];
  readonly middleware: readonly Middleware[];
  readonly skills: readonly Skill[];
  readonly retriever?: Retriever;
}

export function isAgent(agent: unknown): agent is Agent {
  return isRecord(agent) && isRecord(agent.definition) && isRecord(agent.models);
}

export function toolOf(agent: Agent, name: string): Tool | undefined {
  return agent.tools.find((tool) => tool.name === name);
}
