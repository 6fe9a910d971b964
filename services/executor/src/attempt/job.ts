import { messageOf } from "#base";
import type { Agent, MiddlewareContext, Tool } from "#contracts";
import { inTime } from "#runtime";
import { type Call, clausesOf, type RunState, runScopeOf, taskOf } from "#state";
import type { Executor } from "../executor.ts";

export type ResolvedCall = { executor: Executor; run: RunState; agent: Agent; call: Call; tool: Tool };

/** A call that is fit to run. `given` are its arguments as the log has them, and `args` as the tool's schema parsed them. */
export type Job = ResolvedCall & { given: unknown; args: unknown };

export function hookContext({ run, agent, call }: ResolvedCall): MiddlewareContext {
  return { ...runScopeOf(run), agentId: agent.id, taskId: call.taskId };
}

/** Asks a hook, a schema or a rule of the config about a call. A failure or a timeout names it as `what`. */
export async function askUserCode<Value>(
  { executor }: ResolvedCall,
  what: string,
  code: () => Value | PromiseLike<Value>,
): Promise<Value> {
  try {
    return await inTime(executor.runtime, code);
  } catch (cause) {
    throw new Error(`${what} failed: ${messageOf(cause)}`, { cause });
  }
}

export function clauseOf(run: RunState, call: Call) {
  return call.clauseId === undefined
    ? undefined
    : clausesOf(run, taskOf(run, call.taskId)).find(({ id }) => id === call.clauseId);
}
