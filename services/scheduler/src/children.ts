import { SuretyError } from "#base";
import {
  type Agent,
  AgentVersionError,
  artifactsOf,
  BUDGET_LIMITS,
  type Budget,
  event,
  type NewEvent,
  UnknownAgentError,
} from "#contracts";
import type { Decision, Runtime } from "#runtime";
import {
  attributionOf,
  available,
  budgetFor,
  budgetStop,
  type Call,
  callOf,
  checkCostCap,
  depthLeft,
  finishCall,
  isHard,
  isSettled,
  mayUseFolder,
  openingContract,
  REQUEST_LIMITS,
  RESERVED_RETRY_MS,
  type RunState,
  requestBaseline,
  rootRunIdOf,
  scopesOfOthers,
  stopOfCall,
  taskOf,
  unspent,
  usedUp,
  watchesAllEffects,
} from "#state";

export async function decideChild(runtime: Runtime, run: RunState, callId: string): Promise<Decision> {
  const call = callOf(run, callId);
  if (!call.child) throw new Error(`Call ${callId} of run ${run.runId} has no child.`);
  if (call.child.runId) return stopChild(runtime, run, call, call.child.runId);
  try {
    return await startChild(runtime, run, call, call.child);
  } catch (error) {
    const isGone = error instanceof UnknownAgentError || error instanceof AgentVersionError;
    if (!isGone && !(error instanceof SuretyError && error.code === "invalid_input")) throw error;
    return refuse(call, error.message);
  }
}

function refuse(call: Call, reason: string): Decision {
  return {
    events: [finishCall(call, { status: "error", observation: `The agent could not be started. ${reason}` })],
  };
}

/** The child's first event and the parent's record of it commit together, with its slice of the budget. */
async function startChild(runtime: Runtime, run: RunState, call: Call, child: NonNullable<Call["child"]>) {
  const task = taskOf(run, call.taskId);
  const levels = depthLeft(run, await runtime.agentOf(run));
  if (levels < 1) return refuse(call, "Delegation goes no deeper than this.");
  const agent = await runtime.loader.loadActive(child.agentId);
  if (
    !run.baseline?.recorded &&
    (mayUseFolder(agent) || agent.definition.contract || watchesAllEffects(run))
  ) {
    return { events: requestBaseline(run, call.callId) };
  }

  const limit = usedUp(unspent(run, task), REQUEST_LIMITS);
  if (limit) return refuse(call, budgetStop(run, task, limit).detail);
  if (usedUp(available(run, task), REQUEST_LIMITS)) return { events: [], retryInMs: RESERVED_RETRY_MS };
  const budget = budgetFor(agent, sliceFor(run, call));
  checkCostCap(agent, [budget]);

  const runId = runtime.newId();
  const started = event("child.started", { callId: call.callId, runId, agent: refOf(agent), budget });
  const events = [
    accepted(run, call, { agent, goal: child.goal, budget, levels }),
    ...openingContract(agent),
  ];
  return { events: [started], other: { run: { workspaceId: run.workspaceId, runId }, events } };
}

const refOf = ({ id, version }: Agent) => ({ id, version });

function accepted(
  run: RunState,
  call: Call,
  child: { agent: Agent; goal: string; budget: Budget; levels: number },
): NewEvent {
  const { userId, request, attachments = [], locale, source, deadline, parent, traceparent } = run.input;
  const task = taskOf(run, call.taskId);
  return event("run.accepted", {
    agent: refOf(child.agent),
    userId,
    request: [{ type: "text", text: child.goal }],
    attachments: [...artifactsOf(request), ...attachments],
    context: run.input.context,
    labels: run.input.labels,
    locale,
    source,
    deadline,
    traceparent,
    budget: child.budget,
    fork: run.input.fork,
    notify: run.input.notify,
    stubs: run.input.stubs,
    parent: {
      runId: run.runId,
      callId: call.callId,
      rootRunId: rootRunIdOf(run),
      depthLeft: child.levels - 1,
      confineTo: task.spec?.writeScope ?? parent?.confineTo,
      foreign: scopesOfOthers(run, task),
      volume: parent?.volume ?? run.survey?.volume,
      conversationId: attributionOf(run.input).conversationId,
    },
  });
}

/**
 * What the task's own budget names, and of every other limit an even share with those who may spend
 * beside the child. What it leaves unspent comes back when it ends.
 */
function sliceFor(run: RunState, call: Call): Budget {
  const task = taskOf(run, call.taskId);
  const siblings = run.calls.filter((other) => other !== call && other.child && !other.child.runId).length;
  const otherTasks = run.tasks.filter(
    (other) => other.spec?.kind === "agent" && other !== task && !isSettled(other),
  );
  const parentGoesOn = !run.input.workflow && run.route?.route !== "specialist";
  const shares =
    1 + Math.min(run.plan.concurrency, Math.max(siblings, otherTasks.length)) + (parentGoesOn ? 1 : 0);

  const slice = available(run, task);
  for (const limit of BUDGET_LIMITS) {
    const left = slice[limit];
    if (left === undefined || (call.origin === "task" && task.spec?.budget?.[limit] !== undefined)) continue;
    slice[limit] = limit === "maxCostUsd" ? left / shares : Math.ceil(left / shares);
  }
  return slice;
}

async function stopChild({ runs }: Runtime, run: RunState, call: Call, runId: string): Promise<Decision> {
  const events = [event("child.stopping", { callId: call.callId })];
  const child = await runs.load({ workspaceId: run.workspaceId, runId });
  if (!child || child.result || isHard(child.stopping?.reason)) return { events };
  const stop = stopOfCall(run, call);
  const reason = stop?.reason === "deadline" ? "deadline" : "cancelled";
  const stopping = event("run.stopping", {
    reason,
    detail: `Its parent stopped. ${stop?.detail}`,
    by: `run ${run.runId}`,
  });
  return { events, other: { run: child, events: [stopping] } };
}
