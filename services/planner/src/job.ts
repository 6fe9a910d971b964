import { SuretyError } from "#base";
import type { Agent, MiddlewareContext, Workspace } from "#contracts";
import type { Runtime, Secrets, SpendingCaps } from "#runtime";
import { type RunState, runScopeOf, type TaskState } from "#state";

/** One task of one run, with all that the planner can draw on for it. */
export type Job = {
  runtime: Runtime;
  secrets: Secrets;
  caps?: SpendingCaps;
  workspace?: Workspace;
  run: RunState;
  agent: Agent;
  task: TaskState;
  /** How long an outage is waited out for a model that doesn't say. */
  retryForMs?: number;
};

export function hookContext({ run, agent, task }: Job): MiddlewareContext {
  return { ...runScopeOf(run), agentId: agent.id, taskId: task.id };
}

/** Something that the agent's definition relies on is missing or has failed. It stops the task. */
export class SetupError extends SuretyError {
  override name = "SetupError";

  constructor(message: string) {
    super("setup_failed", message);
  }
}
