import { messageOf } from "#base";
import { type Agent, event, type Tool, type ToolResult } from "#contracts";
import { type Decision, defer, UnavailableError } from "#runtime";
import {
  approvalIdOf,
  attributionOf,
  type Call,
  callOf,
  canWithdraw,
  finishCall,
  isOwnWork,
  type RunState,
  requestBaseline,
  rootOf,
  signalFor,
  WITHDRAWN,
  watchesAllEffects,
} from "#state";
import { claim } from "../attempt/claim.ts";
import type { Job } from "../attempt/job.ts";
import type { Executor } from "../executor.ts";
import { prepareArguments } from "./arguments.ts";
import { type Ruling, rulingOn } from "./policy.ts";
import { answerFromLog, isAnsweredFromLog } from "./recorded.ts";
import { recover } from "./recover.ts";
import { resolveTool, unknownTool } from "./resolve.ts";
import { route } from "./route.ts";
import { deliverSignal } from "./signal.ts";
import { answerFromStubs, isSealedOff, stubFor, stubsOf } from "./stubs.ts";

/** A call's way to its attempt, stage by stage. `attempt/` has the stages from there to the commit. */
export async function decideCall(executor: Executor, run: RunState, callId: string): Promise<Decision> {
  const call = callOf(run, callId);
  const agent = await executor.runtime.agentOf(run);

  const tool = resolveTool(executor, run, agent, call);
  if (!tool && call.attempts === 0) return refuse(call, unknownTool(agent, call));
  const obstacle = tool && otherVersion(call, tool);
  if (!tool || obstacle)
    return defer(run, `call:${callId}`, obstacle ?? `An executor lacks the tool "${call.tool}".`);

  const elsewhere = await route({ executor, run, agent, call, tool });
  if (elsewhere) return elsewhere;
  // An Agent from a loader or from `run` brings tools that the config lacks.
  executor.open.hold(tool);
  const signal = signalFor(run, call);
  if (signal) return deliverSignal({ executor, run, agent, call, tool }, signal);
  if (call.lost) return recover({ executor, run, agent, call, tool });
  try {
    return await admit(executor, run, agent, call, tool);
  } catch (error) {
    if (error instanceof UnavailableError) throw error;
    // A hook, a schema or a rule of the config threw. Without its answer the call can't be let through.
    const observation = executor.secrets.mask(`This call was not carried out: ${messageOf(error)}`);
    return refuse(call, { status: "error", observation });
  }
}

async function admit(
  executor: Executor,
  run: RunState,
  agent: Agent,
  call: Call,
  tool: Tool,
): Promise<Decision> {
  const { approval } = call;
  if (approval?.decided && approval.decided.decision !== "approve")
    return refuse(call, denial(approval.decided));

  const prepared = await prepareArguments({ executor, run, agent, call, tool });
  if ("refusal" in prepared) return refuse(call, prepared.refusal);
  const job: Job = { executor, run, agent, call, tool, ...prepared };

  const ruling = await rulingOn(job);
  if (ruling.decision === "deny") {
    return refuse(call, { status: "denied", observation: `Policy forbids this call. ${ruling.reason}` });
  }
  if ((ruling.decision === "ask" || approval) && rootOf(run).unreadMessage && canWithdraw(call))
    return refuse(call, WITHDRAWN);
  const isFromLog = isAnsweredFromLog(job);
  if (isSealedOff(job) && !stubsOf(job)) return answerFromStubs(job);
  if (ruling.decision === "ask" && !approval && !isFromLog) return askApproval(job, ruling);

  // In a recorded fork, a call that fits no stub may still have its answer in the record.
  if (isFromLog ? stubFor(job) : stubsOf(job)) return answerFromStubs(job);
  if (needsBaseline(job)) return { events: requestBaseline(run, call.callId) };
  return isFromLog ? answerFromLog(job) : claim(job);
}

function refuse(call: Call, result: ToolResult): Decision {
  return { events: [finishCall(call, result)] };
}

/** Why this process must leave the call to another. */
function otherVersion(call: Call, tool: Tool): string | undefined {
  const bound = call.intent?.toolVersion ?? call.approval?.toolVersion ?? tool.version;
  if (bound === tool.version) return undefined;
  return `The call is bound to version ${bound} of "${tool.name}", which an executor lacks.`;
}

function denial({ decision, reason }: { decision: string; reason?: string }): ToolResult {
  const what = decision === "expired" ? "Nobody approved this call in time" : "A person denied this call";
  return {
    status: "denied",
    facts: { decision },
    observation: `${what}, so it was not carried out.${reason ? ` Reason: ${reason}` : ""}`,
  };
}

function askApproval(
  { executor, run, agent, call, tool, given }: Job,
  { reason, approver }: Ruling,
): Decision {
  const { approvalTimeoutMs } = agent.definition;
  const requested = event("approval.requested", {
    callId: call.callId,
    approvalId: approvalIdOf(run.runId, call.callId),
    tool: tool.name,
    toolVersion: tool.version,
    arguments: given,
    reason,
    approver,
    messages: run.messages,
    expiresAt: approvalTimeoutMs && executor.runtime.clock.now() + approvalTimeoutMs,
    ...attributionOf(run.input),
  });
  return { events: [requested] };
}

/** The contract is judged against the world as it was before the first change. */
function needsBaseline({ run, call, tool, args }: Job): boolean {
  if (run.baseline?.recorded || !isOwnWork(call)) return false;
  return tool.folder === "write" || (tool.effect(args) !== "read" && watchesAllEffects(run));
}
