import { brief } from "#base";
import {
  type Agent,
  event,
  type ModelCall,
  type ModelReply,
  type NewEvent,
  type ToolResult,
} from "#contracts";
import { insideFence, readJson } from "#models";
import {
  available,
  clausesOf,
  finishCall,
  outputSchemaOf,
  type RunState,
  requestCall,
  stopForBudget,
  stopOf,
  stopTask,
  type TaskState,
  unspent,
  usedUp,
} from "#state";
import type { Reading } from "../model/exchange.ts";

export type Listener = { run: RunState; agent: Agent; task: TaskState; offered: readonly string[] };

const NOTES = {
  truncated:
    "Your reply was cut off at the length limit, and none of its tool calls ran. Don't continue it: write a shorter one that stands alone, or split the work into smaller calls.",
  empty: "Your reply was empty. Call a tool, or give your final answer.",
};

/** The parser's last stages: a well-formed reply is held against the run's state, and becomes a decision. */
export function readReply(listener: Listener, { text, calls, finish }: ModelReply): Reading {
  const { run, task } = listener;
  const taskId = task.id;
  if (finish === "refusal" || finish === "content_filter") {
    const detail = `The model declined to go on (${finish}). ${brief(text, 500)}`.trim();
    return { events: stopOf(run, task) ? [] : [stopTask(task, { reason: "model_refused", detail })] };
  }
  if (calls.length > 0) return readCalls(listener, calls);
  const fault = finish === "length" ? "truncated" : text.trim() ? undefined : "empty";
  if (fault) return { events: [event("model.corrected", { taskId, fault, note: NOTES[fault] })] };
  // An answer that was written before the newest message arrived can't be the last word.
  if (task.unread || stopOf(run, task)) return { events: [] };
  return { events: [event("candidate.proposed", { taskId, text: asAnswer(listener, text) })] };
}

/** Every call is recorded, and one that can't run gets its result at once. */
function readCalls({ run, agent, task, offered }: Listener, calls: ModelCall[]): Reading {
  const affordable = available(run, task).maxToolCalls ?? Infinity;
  const requests = calls.map((call, index) => {
    const asked = {
      taskId: task.id,
      tool: call.name.slice(0, 200),
      arguments: call.arguments,
      origin: "model",
    } as const;
    const requested = requestCall(run, agent, asked, index);
    const refusal = index < affordable ? faultOf(call, offered) : OVER_BUDGET;
    const events: NewEvent[] = refusal ? [requested, finishCall(requested.data, refusal)] : [requested];
    return { events, call: { callId: requested.data.callId, providerId: call.providerId, echo: call.echo } };
  });
  const isSpent = usedUp(unspent(run, task), ["maxToolCalls"]) && !stopOf(run, task);
  return {
    calls: requests.map(({ call }) => call),
    events: [
      ...requests.flatMap(({ events }) => events),
      ...(isSpent ? [stopForBudget(run, task, "maxToolCalls")] : []),
    ],
  };
}

const OVER_BUDGET: ToolResult = {
  status: "cancelled",
  observation: "This call was not carried out, because the budget has no tool call left for it.",
};

function faultOf({ name, malformed }: ModelCall, offered: readonly string[]): ToolResult | undefined {
  if (offered.includes(name))
    return malformed === undefined ? undefined : { status: "invalid", observation: malformed };
  const known = offered.length > 0 ? `The tools are: ${offered.join(", ")}.` : "You have no tools.";
  return {
    status: "invalid",
    observation: `There is no tool named ${JSON.stringify(brief(name, 100))}. ${known}`,
  };
}

/** Where the answer must be JSON, a code block around it is only the model's habit. */
function asAnswer({ run, agent, task }: Listener, text: string): string {
  const wantsJson =
    outputSchemaOf(run, agent, task) || clausesOf(run, task).some(({ check }) => check.kind === "schema");
  const inside = wantsJson ? insideFence(text) : undefined;
  return inside !== undefined && "value" in readJson(text) ? inside.trim() : text;
}
