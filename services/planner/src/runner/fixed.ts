import { brief, clip } from "#base";
import { CONFIRM, event, type NewEvent, RUNTIME_TOOLS, textOf, WAIT_TASKS } from "#contracts";
import type { Decision } from "#runtime";
import {
  available,
  type Finding,
  plannedTasks,
  RESERVED_RETRY_MS,
  type RunState,
  requestCall,
  stopForBudget,
  stopTask,
  succeeded,
  unspent,
  usedUp,
} from "#state";
import type { Job } from "../job.ts";
import { describeInputs, wholeText, withInputs } from "../plan/inputs.ts";
import { routeTaken } from "../route/taken.ts";
import { paragraphs } from "../text/quote.ts";

const INPUT_TOKENS = { question: 1_000, delegate: 8_000 };
const MAX_WORKFLOW_OUTPUT_CHARS = 100_000;

/** The step of a task where one call, and no model, does the work. Undefined where it is a model's turn. */
export async function fixedStep(job: Job): Promise<Decision | undefined> {
  const { run, task } = job;
  const { spec, outcome, conclusion } = task;
  const isGate = !spec && outcome?.tool === CONFIRM && succeeded(outcome.result);
  if (outcome && !isGate && !conclusion) return { events: [await conclude(job, outcome)] };

  if (spec?.kind === "tool") return call(job, spec.tool, await withInputs(job, spec.arguments ?? {}));
  if (spec?.kind === "sleep") return call(job, WAIT_TASKS.sleep, { seconds: spec.seconds });
  if (spec?.kind === "signal")
    return call(job, WAIT_TASKS.signal, { name: spec.name, timeoutSeconds: spec.timeoutSeconds });
  if (spec?.kind === "approval") {
    const { text, artifacts } = describeInputs(job, INPUT_TOKENS.question);
    return { ...call(job, CONFIRM, { question: paragraphs(spec.question, text) }), artifacts };
  }
  if (spec) return spec.agentId === undefined ? undefined : delegate(job, spec.agentId, spec.goal);

  if (run.input.workflow)
    return { events: [event("candidate.proposed", { taskId: task.id, text: outputOfWorkflow(run) })] };
  const { approval, agentId } = routeTaken(job) ?? {};
  if (approval && !isGate && !task.manifest) return call(job, CONFIRM, { question: approval });
  return agentId === undefined ? undefined : delegate(job, agentId, textOf(run.input.request));
}

async function conclude(job: Job, { tool, result }: Finding): Promise<NewEvent> {
  const { task } = job;
  if (!succeeded(result))
    return stopTask(task, { reason: "task_failed", detail: brief(result.observation, 1_000) });
  // A tool's output can be megabytes, and stays an artifact. An agent's answer is passed on whole.
  const isAnswer = tool === RUNTIME_TOOLS.delegate || tool === RUNTIME_TOOLS.handoff;
  return event("candidate.proposed", {
    taskId: task.id,
    text: isAnswer ? await wholeText(job, result) : result.observation,
  });
}

function call(
  { run, agent, task }: Job,
  tool: string,
  args: unknown,
  then = (_: string): NewEvent[] => [],
): Decision {
  if (usedUp(unspent(run, task), ["maxToolCalls"]))
    return { events: [stopForBudget(run, task, "maxToolCalls")] };
  if (usedUp(available(run, task), ["maxToolCalls"])) return { events: [], retryInMs: RESERVED_RETRY_MS };
  const requested = requestCall(run, agent, { taskId: task.id, tool, arguments: args, origin: "task" });
  return { events: [requested, ...then(requested.data.callId)] };
}

function delegate(job: Job, agentId: string, work: string): Decision {
  const { text, artifacts } = describeInputs(job, INPUT_TOKENS.delegate);
  const child = (callId: string) => [
    event("child.requested", { callId, agentId, goal: paragraphs(work, text) }),
  ];
  return { ...call(job, RUNTIME_TOOLS.delegate, { agentId }, child), artifacts };
}

/** The output of the task that nothing depends on, or with several such tasks, JSON of theirs by id. */
function outputOfWorkflow(run: RunState): string {
  const tasks = plannedTasks(run);
  const inner = new Set(tasks.flatMap(({ spec }) => spec?.dependsOn ?? []));
  const last = tasks.filter(({ id }) => !inner.has(id));
  if (last.length === 1) return last[0]?.candidate ?? "";
  const share = Math.floor(MAX_WORKFLOW_OUTPUT_CHARS / last.length);
  return JSON.stringify(
    Object.fromEntries(last.map(({ id, candidate = "" }) => [id, clip(candidate, share)])),
  );
}
