import { brief, messageOf, SuretyError } from "#base";
import {
  type Agent,
  BUDGET_LIMITS,
  type Config,
  type JsonSchema,
  PLANNING_DEFAULTS,
  SLEEP,
  toolOf,
  WAIT_FOR_SIGNAL,
} from "#contracts";
import { budgetFor, checkCostCap, ungrantedTool } from "#state";
import { codeIn, isRuntimeTool, type Registry } from "./registry.ts";

export type Ceilings = NonNullable<Config["ceilings"]>;

export type Surroundings = {
  registry: Registry;
  ceilings?: Ceilings;
  /** Whether a child run could load an agent of that id. */
  canDelegateTo(agentId: string): Promise<boolean>;
};

const DEFAULT_DEPTH_CEILING = 8;
const PROBLEMS_SHOWN = 3;

/** Refuses now what would otherwise fail in the middle of a run. */
export async function validateAgent(agent: Agent, surroundings: Surroundings): Promise<void> {
  const { registry, ceilings = {} } = surroundings;
  const problems = [
    ...ceilingProblems(agent, ceilings),
    ...grantProblems(agent, registry),
    ...routeProblems(agent),
    ...(await delegateProblems(agent, surroundings)),
    ...(await schemaProblems(agent)),
  ];
  if (problems.length > 0) {
    const hidden = problems.length - PROBLEMS_SHOWN;
    const shown = problems.slice(0, PROBLEMS_SHOWN).join("; ") + (hidden > 0 ? `; and ${hidden} more` : "");
    throw new SuretyError("invalid_input", `Invalid agent "${agent.id}": ${shown}.`);
  }
  checkCostCap(agent, [agent.definition.budget]);
}

function* ceilingProblems(agent: Agent, ceilings: Ceilings): Generator<string> {
  const budget = budgetFor(agent, undefined);
  for (const limit of BUDGET_LIMITS) {
    const ceiling = ceilings.budget?.[limit] ?? Infinity;
    if ((budget[limit] ?? Infinity) > ceiling) {
      yield `budget.${limit} is ${budget[limit] ?? "unlimited"}, so set it to the ceiling of ${ceiling} or less`;
    }
  }
  const { allowAgents = [], maxDepth = PLANNING_DEFAULTS.maxDepth } = agent.definition.planning ?? {};
  const deepest = ceilings.maxDepth ?? DEFAULT_DEPTH_CEILING;
  if (allowAgents.length > 0 && maxDepth > deepest) {
    yield `planning.maxDepth is ${maxDepth}, so set it to the ceiling of ${deepest} or less`;
  }
  for (const { name } of agent.tools) {
    if (ceilings.tools && !ceilings.tools.includes(name)) {
      yield `the tool "${name}" may not be granted, so remove it or add it to ceilings.tools`;
    }
  }
}

function* grantProblems(agent: Agent, registry: Registry): Generator<string> {
  for (const clause of agent.definition.contract?.acceptance ?? []) {
    const tool = typeof clause === "string" ? undefined : ungrantedTool(agent, clause.check);
    if (tool) yield `its contract needs the tool "${tool}", so add that to its tools`;
  }
  const waits = agent.definition.waits ? [SLEEP.name, WAIT_FOR_SIGNAL.name] : [];
  for (const name of waits.filter((name) => toolOf(agent, name)))
    yield `waits gives it the tool "${name}", so rename its own`;
  // A rule with a misspelt name would never apply, and nothing else would tell.
  const known = new Set(codeIn(registry).tools.map(({ name }) => name));
  const counted = (agent.definition.contract?.acceptance ?? []).flatMap((clause) =>
    typeof clause !== "string" && clause.check.kind === "calls" ? clause.check : [],
  );
  for (const [part, rules] of Object.entries({ policy: agent.definition.policy ?? [], contract: counted })) {
    for (const { tool } of rules) {
      if (tool === undefined || tool.includes("*") || waits.includes(tool)) continue;
      if (!known.has(tool) && !isRuntimeTool(tool)) {
        yield `its ${part} names the tool "${tool}", which the config lacks, so check the spelling`;
      }
    }
  }
}

function* routeProblems(agent: Agent): Generator<string> {
  const { routes = [], skills = [], planning } = agent.definition;
  for (const [position, { name, tools = [], skill, agentId }] of routes.entries()) {
    const needs = (what: string, list: string) => `route "${name}" needs ${what}, so add that to its ${list}`;
    if (routes.findIndex((other) => other.name === name) < position) {
      yield `two routes are named "${name}", so rename one`;
    }
    for (const tool of tools) if (!toolOf(agent, tool)) yield needs(`the tool "${tool}"`, "tools");
    if (skill !== undefined && !skills.includes(skill)) yield needs(`the skill "${skill}"`, "skills");
    if (agentId !== undefined && !planning?.allowAgents?.includes(agentId)) {
      yield needs(`the agent "${agentId}"`, "planning.allowAgents");
    }
  }
}

async function delegateProblems(agent: Agent, surroundings: Surroundings): Promise<string[]> {
  const problems: string[] = [];
  for (const id of new Set(agent.definition.planning?.allowAgents)) {
    if (id !== agent.id && !(await surroundings.canDelegateTo(id))) {
      problems.push(`its delegate "${id}" has no active version, so publish and activate that first`);
    }
  }
  return problems;
}

async function schemaProblems({ definition: { output, contract } }: Agent): Promise<string[]> {
  const schemas = new Map<string, JsonSchema>(output ? [["its output", output]] : []);
  for (const clause of contract?.acceptance ?? []) {
    if (typeof clause !== "string" && clause.check.kind === "schema") {
      schemas.set(`the schema of clause "${clause.id}"`, clause.check.schema);
    }
  }
  if (schemas.size === 0) return [];
  // Loaded here, so that processes whose agents have no schema never pay for it.
  const { Ajv2020 } = await import("ajv/dist/2020.js");
  return [...schemas].flatMap(([owner, schema]) => {
    try {
      new Ajv2020({ strict: false, validateFormats: false }).compile({ ...schema, $schema: undefined });
      return [];
    } catch (error) {
      return [`${owner} is not valid JSON Schema (${brief(messageOf(error), 200)})`];
    }
  });
}
