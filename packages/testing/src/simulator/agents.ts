import {
  type Agent,
  type AgentDefinition,
  type AgentLoader,
  defineAgent,
  InMemoryAgentLoader,
  type Model,
  type Tool,
} from "#contracts";

export const CLERK_TOOLS = ["lookup", "upsert", "charge", "send", "refund"];
export const LEAD_TOOLS = [...CLERK_TOOLS, "edit"];
const OTHER_TOOLS = ["probe", "job", "tracked_job"];

const common = { version: "1", instructions: "Follow the script.", model: "scripted" };

/** A clerk works alone and has no folder. A lead also edits, asks, plans and delegates. */
const DEFINITIONS = [
  defineAgent({ ...common, id: "clerk", tools: [...CLERK_TOOLS, ...OTHER_TOOLS], approvalTimeoutMs: 3_000 }),
  defineAgent({
    ...common,
    id: "lead",
    tools: [...LEAD_TOOLS, ...OTHER_TOOLS],
    askUser: true,
    planning: { allowAgents: ["clerk", "lead"], maxDepth: 2, maxReplans: 2, concurrency: 3 },
  }),
];

export function loaderOf(
  model: Model,
  tools: readonly Tool[],
  changes?: Partial<AgentDefinition>,
): AgentLoader {
  const agents = DEFINITIONS.map(
    (definition): Agent => ({
      id: definition.id,
      version: common.version,
      definition: { ...definition, ...changes },
      model,
      models: { scripted: model },
      tools: tools.filter(({ name }) => definition.tools?.includes(name)),
      middleware: [],
      skills: [],
    }),
  );
  return new InMemoryAgentLoader(agents);
}
