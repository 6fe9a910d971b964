import { SuretyError } from "#base";
import type { Client } from "#client";
import type { EvalTask, LineOf } from "./tasks.ts";
import { type AgentName, inputOf } from "./trial.ts";

/** Throws for a task that some agent would refuse. It gives the tools that tasks without stubs could really write with. */
export async function preflight(
  client: Client,
  tasks: EvalTask[],
  agents: (AgentName | undefined)[],
  lineOf: LineOf,
): Promise<string[]> {
  const writes = new Set<string>();
  for (const task of tasks) {
    const about = (code: string, problem: string, ...field: string[]) =>
      new SuretyError(code, `Task "${task.id}", line ${lineOf(task, ...field)}: ${problem}`);
    const found = await Promise.all(agents.map((agent) => client.preflight(inputOf(task, agent)))).catch(
      (error: unknown) => {
        throw error instanceof SuretyError ? about(error.code, error.message) : error;
      },
    );
    const tools = found.flatMap((each) => each.tools);
    const stranger = Object.keys(task.stubs ?? {}).find((tool) => !tools.includes(tool));
    if (stranger !== undefined)
      throw about(
        "invalid_input",
        `"stubs" names ${JSON.stringify(stranger)}, which is no tool of its agent.`,
        "stubs",
        stranger,
      );
    if (!task.stubs) for (const tool of found.flatMap((each) => each.writes)) writes.add(tool);
  }
  return [...writes];
}
