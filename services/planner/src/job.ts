import { SuretyError } from "#base";
import type { Agent, MiddlewareContext } from "#contracts";
import type { Runtime, Secrets } from "#runtime";
import type { RunState, TaskState } from "#state";

/** One task of one run, with all that the planner can draw on for it. */
export type Job = { runtime: Runtime; secrets: Secrets; run: RunState; agent: Agent; task: TaskState };

export function hookContext({ run, agent, task }: Job): MiddlewareContext {
  const { workspaceId, runId, input } = run;
  return { workspaceId, runId, userId: input.userId, agentId: agent.id, taskId: task.id };
}

const HOOK_TIMEOUT_MS = 60_000;

/** A hook or a retriever that never answers would hold one of the planner's slots for good. */
export function inTime<Value>({ runtime }: Job, answer: Value | Promise<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    const late = () => reject(new Error(`it gave no answer within ${HOOK_TIMEOUT_MS / 1000} s`));
    const callOff = runtime.clock.after(HOOK_TIMEOUT_MS, late);
    void Promise.resolve(answer).then(resolve, reject).finally(callOff);
  });
}

/** Something that the agent's definition relies on is missing or has failed. It stops the task. */
export class SetupError extends SuretyError {
  override name = "SetupError";

  constructor(message: string) {
    super("setup_failed", message);
  }
}
