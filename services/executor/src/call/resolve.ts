import { brief } from "#base";
import { type Agent, REBUILD, RESTORE, type Tool, type ToolResult, toolOf } from "#contracts";
import { type Call, type RunState, SHELL } from "#state";
import { shell } from "#tools";
import { clauseOf } from "../attempt/job.ts";
import type { Executor } from "../executor.ts";
import { withCleanRoom } from "./clean-room.ts";
import { outlastingOutages } from "./outages.ts";
import { rebuild } from "./rebuild.ts";
import { restore } from "./restore.ts";
import { confirm, toolsForModel } from "./runtime-tools.ts";
import { WAITS_OF_MODEL, WAITS_OF_TASKS } from "./wait-tools.ts";

const defaultShell = shell();

/** A call reaches only what its origin was granted. The runtime's own tools answer to no name that a model can give. */
export function resolveTool(executor: Executor, run: RunState, agent: Agent, call: Call): Tool | undefined {
  const tool = findTool(executor, run, agent, call);
  return tool && withCleanRoom(executor, run, call, tool);
}

function findTool(executor: Executor, run: RunState, agent: Agent, call: Call): Tool | undefined {
  const named = (tools: readonly Tool[]) => tools.findLast((tool) => tool.name === call.tool);
  const granted = toolOf(agent, call.tool);
  if (granted) return granted;
  if (call.origin === "model")
    return named([...toolsForModel(executor, run, agent), ...(agent.definition.waits ? WAITS_OF_MODEL : [])]);
  if (call.origin === "task") return named([confirm, ...WAITS_OF_TASKS]);

  const clause = clauseOf(run, call);
  if (clause?.check.kind === "command" && call.tool === SHELL) return named(executor.tools) ?? defaultShell;
  // The agent's author may check with a tool that the model never sees.
  if (clause && ["tool", "http", "sql"].includes(clause.check.kind)) {
    return clause.source === "agent" ? named(executor.tools) : undefined;
  }
  const own = ownTool(executor, run, call.tool);
  return own && outlastingOutages(executor.runtime, own);
}

function ownTool(executor: Executor, run: RunState, name: string): Tool | undefined {
  if (name === REBUILD) return rebuild(executor, run);
  if (name === RESTORE) return restore(executor);
  return [confirm, ...executor.folders.tools].find((tool) => tool.name === name);
}

export function unknownTool(agent: Agent, call: Call): ToolResult {
  const names = agent.tools.map((tool) => tool.name).join(", ");
  const known = names ? `The tools are: ${names}.` : "This agent has no tools.";
  return {
    status: "invalid",
    observation: `There is no tool named ${JSON.stringify(brief(call.tool, 100))}. ${known}`,
  };
}
