import type { Agent, Identity, MiddlewareContext, Tool } from "#contracts";
import type { Call, RunState } from "#state";
import type { Executor } from "../executor.ts";

export type ResolvedCall = { executor: Executor; run: RunState; agent: Agent; call: Call; tool: Tool };

/** A call that is fit to run. `given` are its arguments as the log has them, and `args` as the tool's schema parsed them. */
export type Job = ResolvedCall & { given: unknown; args: unknown };

export function identityOf({ workspaceId, runId, input }: RunState): Identity {
  return { workspaceId, runId, userId: input.userId };
}

export function hookContext({ run, agent, call }: ResolvedCall): MiddlewareContext {
  return { ...identityOf(run), agentId: agent.id, taskId: call.taskId };
}
