import type { z } from "zod";
import { describeIssues, SuretyError } from "#base";
import { ASK_USER, DELEGATE, event, type NewEvent, RUNTIME_TOOLS } from "#contracts";
import type { Decision } from "#runtime";
import { type Call, finishCall, waitsForPlan } from "#state";
import type { Job } from "../job.ts";
import { reportPlan } from "../plan/report.ts";
import { updatePlan } from "../plan/update.ts";

/** Turns a model's call that is a decision, and no tool, into that decision's own event. */
export function answer(job: Job, call: Call): Decision {
  if (call.tool === RUNTIME_TOOLS.updatePlan && waitsForPlan(call)) return reportPlan(job, call);
  try {
    return { events: eventsFor(job, call) };
  } catch (error) {
    if (!(error instanceof SuretyError) || error.code !== "invalid_input") throw error;
    return { events: [finishCall(call, { status: "invalid", observation: error.message })] };
  }
}

function eventsFor(job: Job, call: Call): NewEvent[] {
  const { callId, tool } = call;
  if (tool === RUNTIME_TOOLS.updatePlan) return updatePlan(job, call);
  if (tool === RUNTIME_TOOLS.askUser)
    return [event("input.requested", { callId, ...argumentsOf(call, ASK_USER.input) })];

  const { agentId, goal } = argumentsOf(call, DELEGATE.input);
  const { allowAgents = [] } = job.agent.definition.planning ?? {};
  if (!allowAgents.includes(agentId)) {
    throw new SuretyError(
      "invalid_input",
      `You may not give work to "${agentId}". The agents are: ${allowAgents.join(", ")}.`,
    );
  }
  return [
    event("child.requested", { callId, agentId, goal, handoff: tool === RUNTIME_TOOLS.handoff || undefined }),
  ];
}

function argumentsOf<Args>(call: Call, input: z.ZodType<Args>): Args {
  const parsed = input.safeParse(call.arguments, { reportInput: true });
  if (parsed.success) return parsed.data;
  throw new SuretyError(
    "invalid_input",
    `The arguments don't fit ${call.tool}: ${describeIssues(parsed.error.issues)}.`,
  );
}
