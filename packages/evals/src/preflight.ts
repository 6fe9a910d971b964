import { SuretyError } from "#base";
import type { Client } from "#client";
import type { EvalTask } from "./tasks.ts";
import { type AgentName, inputOf } from "./trial.ts";

/** Throws for a task that some agent would refuse. It gives the tools that tasks without stubs could really write with. */
export async function preflight(
  client: Client,
  tasks: EvalTask[],
  agents: (AgentName | undefined)[],
): Promise<string[]> {
  const writes = new Set<string>();
  for (const task of tasks) {
    const about = (problem: string, code = "invalid_input") =>
      new SuretyError(code, `Task "${task.id}": ${problem}`);
    const found = await Promise.all(agents.map((agent) => client.preflight(inputOf(task, agent)))).catch(
      (error: unknown) => {
        throw error instanceof SuretyError ? about(error.message, error.code) : error;
      },
    );
    const tools = found.flatMap((each) => each.tools);
    const stranger = Object.keys(task.stubs ?? {}).find((tool) => !tools.includes(tool));
    if (stranger !== undefined)
      throw about(`"stubs" names ${JSON.stringify(stranger)}, which is no tool of its agent.`);
    if (!task.stubs) for (const tool of found.flatMap((each) => each.writes)) writes.add(tool);
  }
  return [...writes];
}
