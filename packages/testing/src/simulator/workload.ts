import {
  type AgentDefinition,
  type Budget,
  type Clause,
  type ModelCall,
  type ModelLimits,
  ReplanReason,
  RUNTIME_TOOLS,
  type RunInput,
  type Task,
  type Workspace,
} from "#contracts";
import { CLERK_TOOLS, LEAD_TOOLS } from "./agents.ts";
import { goalFor, type Script } from "./model.ts";
import type { Random } from "./random.ts";
import { TOOL_TIMEOUT_MS } from "./tools.ts";

/** A run, and what its caller does. Times count from the start of the simulation, or of the run. */
export type Order = {
  workspaceId: string;
  runId: string;
  input: RunInput;
  atMs: number;
  startInMs?: number;
  deadlineInMs?: number;
  cancelInMs?: number;
  steerInMs?: number;
};

export type Workload = {
  orders: Order[];
  scripts: Script[];
  workspaces: Record<string, Workspace>;
  modelLimits?: ModelLimits;
  /** Changes to every agent's definition. */
  agent?: Partial<AgentDefinition>;
  /** For every service. Without them, the seed picks. */
  instances?: number;
  slots?: number;
};

type AgentId = "clerk" | "lead";

const SCOPES = [["src"], ["src/api"], ["docs"], ["test", "docs/api"]];
/** Scripts within scripts stop here. It is beyond the agents' `maxDepth`, so that limit is met too. */
const MAX_NESTING = 3;

export function drawWorkload(random: Random): Workload {
  const scripts: Script[] = [];
  let names = 0;

  const anyAgent = () => random.pick<AgentId>(["clerk", "lead"]);
  const durationMs = () => random.int(0, random.chance(0.08) ? TOOL_TIMEOUT_MS + 2_000 : 600);

  function toolCall(agent: AgentId): ModelCall {
    const name = random.pick(agent === "lead" ? LEAD_TOOLS : CLERK_TOOLS);
    return { name, arguments: { ms: durationMs(), refused: random.chance(0.1) } };
  }

  function call(agent: AgentId, nesting: number): ModelCall {
    if (agent === "clerk" || nesting >= MAX_NESTING || random.chance(0.75)) return toolCall(agent);
    const name = random.pick([
      RUNTIME_TOOLS.askUser,
      RUNTIME_TOOLS.handoff,
      RUNTIME_TOOLS.delegate,
      RUNTIME_TOOLS.delegate,
    ]);
    if (name === RUNTIME_TOOLS.askUser) return { name, arguments: { question: "Go on?" } };
    const agentId = anyAgent();
    return { name, arguments: { agentId, goal: goal(agentId, nesting + 1) } };
  }

  function goal(agent: AgentId, nesting: number, { mayPlan = true } = {}): string {
    const turns = random.list(nesting > 0 ? 0 : 1, nesting > 0 ? 2 : 3, () =>
      random.list(1, 2, () => call(agent, nesting)),
    );
    const plans =
      agent === "lead" && mayPlan && random.chance(nesting > 0 ? 0.15 : 0.5) ? planning(nesting) : [];
    return goalFor(scripts.push([...plans, ...turns]) - 1);
  }

  /** A plan, then revisions that keep, change and drop its tasks, then perhaps a wait for the rest. */
  function planning(nesting: number): Script {
    const update = (args: object) => [{ name: RUNTIME_TOOLS.updatePlan, arguments: args }];
    let tasks = graph("lead", nesting, []);
    const turns = [update({ tasks })];
    while (random.chance(0.4)) {
      tasks = graph("lead", nesting, tasks);
      turns.push(update({ tasks, reason: random.pick(ReplanReason.options) }));
    }
    return random.chance(0.5) ? [...turns, update({})] : turns;
  }

  function graph(agent: AgentId, nesting: number, earlier: Task[]): Task[] {
    return random.list(1, 5, (index) => {
      const kept = earlier[index];
      return kept && random.chance(0.6) ? kept : task(agent, nesting, index);
    });
  }

  function task(agent: AgentId, nesting: number, index: number): Task {
    const common = {
      id: `t${index}`,
      dependsOn: Array.from({ length: index }, (_, before) => `t${before}`).filter(() => random.chance(0.3)),
      writeScope: random.maybe(0.3, () => random.pick(SCOPES)),
      acceptance: random.maybe(0.25, () => [clause()]),
      budget: random.maybe(0.15, () => budget(0.25)),
    };
    if (random.chance(0.1)) return { ...common, kind: "approval", question: "May it go on?" };
    if (nesting >= MAX_NESTING || random.chance(0.5)) {
      const { name: tool, arguments: args } = toolCall(agent);
      return { ...common, kind: "tool", tool, arguments: args };
    }
    const agentId = agent === "lead" ? random.maybe(0.4, anyAgent) : undefined;
    return {
      ...common,
      kind: "agent",
      agentId,
      goal: goal(agentId ?? agent, nesting + 1, { mayPlan: !!agentId }),
    };
  }

  function clause({ mayFailFirst = false } = {}): Clause {
    const id = `clause${++names}`;
    if (random.chance(0.15)) return { id, check: { kind: "judge", statement: "The work is good." } };
    if (random.chance(0.1)) return { id, check: { kind: "human", question: "Is the work good?" } };
    const args = { name: id, ms: durationMs(), passesAt: random.pick([1, 1, 2, 2, 3, 9]) };
    const failsFirst = mayFailFirst && random.chance(0.15);
    return { id, check: { kind: "tool", tool: "probe", arguments: args }, failsFirst };
  }

  function budget(scale: number): Budget {
    const limit = (most: number) => random.maybe(0.4, () => random.int(0, Math.ceil(most * scale)));
    return {
      maxModelCalls: limit(14),
      maxToolCalls: limit(12),
      maxTokens: limit(20_000),
      maxCostUsd: random.maybe(0.3, () => random.next() * 0.05 * scale),
      maxRepairs: limit(2),
    };
  }

  function order(index: number): Order {
    const agentId = anyAgent();
    const isWorkflow = random.chance(0.25);
    const input: RunInput = {
      agentId,
      request: isWorkflow ? "Follow the plan." : goal(agentId, 0),
      plan: isWorkflow ? { tasks: graph(agentId, 0, []) } : undefined,
      budget: random.maybe(0.35, () => budget(1)),
      conversationId: random.maybe(0.2, () => "talk"),
      contract: {
        acceptance: random.list(0, 2, () => clause({ mayFailFirst: true })),
        writeScope: random.maybe(0.3, () => random.pick(SCOPES)),
      },
    };
    const moment = (probability: number) =>
      random.maybe(probability, () => random.int(0, random.pick([2_000, 15_000])));
    return {
      workspaceId: random.pick(["north", "north", "south"]),
      runId: `run${index + 1}`,
      input,
      atMs: random.int(0, 3_000),
      deadlineInMs: moment(0.15),
      cancelInMs: moment(0.15),
      steerInMs: moment(0.2),
    };
  }

  /** Turns of one conversation, mostly one user's, that often ask again for what the first did. */
  function conversation(): Order[] {
    const first = order(0);
    return random.list(2, 4, (index) => {
      const turn = index === 0 ? first : order(index);
      const input: RunInput = {
        ...(random.chance(0.6)
          ? {
              agentId: first.input.agentId,
              request: first.input.request,
              plan: structuredClone(first.input.plan),
            }
          : turn.input),
        conversationId: "talk",
        userId: random.pick(["ann", "ann", "ann", "bo"]),
        onBusy: random.pick([undefined, "queue", "steer", "interrupt", "reject"] as const),
      };
      return { ...turn, workspaceId: "north", input, atMs: index * random.int(0, 4_000) };
    });
  }

  const isConversation = random.chance(0.25);
  return {
    orders: isConversation ? conversation() : random.list(1, 3, order),
    agent: isConversation ? random.maybe(0.25, () => ({ sharedConversations: true })) : undefined,
    scripts,
    workspaces: { north: { concurrency: random.maybe(0.4, () => random.int(1, 2)) } },
    modelLimits: random.maybe(0.2, () => ({ concurrency: random.int(1, 2) })),
  };
}
