import { brief, isRecord } from "#base";
import { type EventData, type EventType, ROOT_TASK, type RunEvent, textOf } from "#contracts";
import { describeWait, type RunState } from "#state";
import type { History } from "../history.ts";
import { agentName, count, counted, legible, words } from "../ui/format.ts";
import { type Tone, toneOf } from "../ui/tone.ts";

export type Line = { text: string; tone: Tone };

export const taskName = (taskId: string) => (taskId === ROOT_TASK ? "main task" : taskId);

export const titleOf = ({ input, runId }: RunState) => legible(brief(textOf(input.request), 200)) || runId;

const line = (text: string, tone: Tone = "plain"): Line => ({ text, tone });

/** A call's first text argument is nearly always what tells it from the others: a path, a command, a URL. */
export function gistOf(args: unknown): string {
  const values = isRecord(args) ? Object.values(args) : [];
  return brief(values.find((value) => typeof value === "string") ?? "", 160);
}

type Describers = {
  [Type in EventType]?: (data: EventData<Type>, toolOf: (callId: string) => string) => Line;
};

/** An event that has none is described by its first text. */
const DESCRIBERS: Describers = {
  "run.accepted": ({ request }) => line(textOf(request)),
  "run.forked": ({ agent, tools }) => line(`${agentName(agent)}, ${tools} tools`, "busy"),
  "contract.extended": ({ source, clauses, guards }) =>
    line(`${source}: ${counted(clauses.length + guards.length, "clause")}`),
  "message.received": ({ by, message }) => line(`${by}: ${textOf(message)}`),
  "baseline.requested": () => line(""),
  "child.requested": ({ agentId, goal }) => line(`${agentId}: ${goal}`),
  "child.started": ({ agent }) => line(agentName(agent)),
  "child.stopping": ({ callId }) => line(callId, "warn"),
  "child.finished": ({ outcome }) => line(outcome, toneOf(outcome)),
  "work.deferred": ({ reason }) => line(reason, "warn"),
  "timer.fired": ({ timer }) => line(timer),
  "run.stopping": ({ detail }) => line(detail, "warn"),
  "run.finished": ({ result: { outcome, stopReason } }) =>
    line(`${outcome}: ${words(stopReason)}`, toneOf(outcome)),

  "route.decided": ({ route, reason }) => line(`${route}: ${reason}`),
  "plan.committed": ({ version, tasks }) =>
    line(`version ${version}${tasks.length > 0 ? `, ${counted(tasks.length, "task")}` : ""}`),
  "task.started": ({ taskId }) => line(taskName(taskId)),
  "task.stopping": ({ taskId, detail }) => line(`${taskName(taskId)}: ${detail}`, "warn"),
  "task.finished": ({ taskId, status }) => line(`${taskName(taskId)} ${status}`, toneOf(status)),
  "candidate.proposed": ({ text }) => line(text),
  "validation.started": ({ taskId, round }) => line(`${taskName(taskId)}, round ${round}`),
  "judgement.requested": ({ clauseIds }) => line(clauseIds.join(", ")),
  "judgement.given": ({ verdicts }) =>
    line(`${verdicts.filter(({ passed }) => passed).length} of ${verdicts.length} pass`),
  "validation.voided": ({ paths }) => line(`changed: ${paths.join(", ")}`, "warn"),
  "validation.failed": ({ results }) =>
    line(
      results.flatMap(({ status, clauseId }) => (status === "failed" ? [clauseId] : [])).join(", "),
      "bad",
    ),
  "validation.passed": ({ taskId, round }) => line(`${taskName(taskId)}, round ${round}`, "good"),

  "model.requested": ({ request, purpose, model }) => line(`#${request} ${purpose}, ${model}`, "busy"),
  "model.responded": ({ text, calls, usage }, toolOf) =>
    line(
      text || calls.map(({ callId }) => toolOf(callId)).join(", ") || `${count(usage.outputTokens)} tokens`,
      "busy",
    ),
  "model.failed": ({ error }) => line(`${words(error.code)}: ${error.message}`, "bad"),
  "model.corrected": ({ fault }) => line(words(fault), "warn"),
  "context.compacted": ({ keptFrom }) => line(`kept from event ${keptFrom}`),

  "tool.requested": ({ tool, origin, arguments: args }) =>
    line(origin === "runtime" ? tool : `${tool} ${gistOf(args)}`),
  "input.requested": ({ question }) => line(question, "warn"),
  "approval.requested": ({ tool, arguments: args }) => line(`${tool} ${gistOf(args)}`, "warn"),
  "approval.decided": ({ decision, by, decidedBy }) =>
    line(`${decision}, by ${decidedBy ?? by}`, toneOf(decision)),
  "tool.started": ({ callId, attempt, reconciling }, toolOf) =>
    line(`${toolOf(callId)}${reconciling ? ", reconciling" : attempt > 1 ? `, attempt ${attempt}` : ""}`),
  "attempt.expired": ({ callId, reason }, toolOf) => line(`${toolOf(callId)}: ${words(reason)}`, "warn"),
  "wait.started": (wait) => line(describeWait(wait).description),
  "wait.expired": ({ callId, reason }, toolOf) => line(`${toolOf(callId)}: ${reason}`, "warn"),
  "signal.received": ({ name, by }) => line(`${name}, from ${by}`),
  "signal.delivered": ({ callId }, toolOf) => line(toolOf(callId)),
  "permit.requested": ({ model, reason }) => line(`${model}: ${reason}`, "warn"),
  "effect.not_found": ({ callId }, toolOf) => line(toolOf(callId)),
  "effect.resolved": ({ tool, outcome }) => line(`${tool}: ${words(outcome)}`, toneOf(outcome)),
  "tool.finished": (result, toolOf) =>
    line(`${toolOf(result.callId)}: ${result.observation || result.status}`, toneOf(stateOfResult(result))),
};

/** A check that ran well may still have failed, and that is what a reader asks about. */
export function stateOfResult({ status, verdict }: EventData<"tool.finished">): string {
  if (!verdict || status !== "ok") return status;
  return verdict.passed ? "passed" : "failed";
}

function describeAs<Type extends EventType>(type: Type, data: EventData<Type>, history: History): Line {
  const toolOf = (callId: string) => history.ofCall(callId, "tool.requested")?.data.tool ?? callId;
  return DESCRIBERS[type]?.(data, toolOf) ?? line(gistOf(data));
}

/** The event in a few words. */
export function describe({ type, data }: RunEvent, history: History): Line {
  const { text, tone } = describeAs(type, data, history);
  return { text: brief(text, 160), tone };
}
