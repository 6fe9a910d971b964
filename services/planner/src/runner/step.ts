import { event, type NewEvent } from "#contracts";
import type { Decision } from "#runtime";
import { needsWarning, REPEATS, stopTask, type TaskState, taskOf } from "#state";
import { buildContext } from "../context/build.ts";
import { compact } from "../context/compaction.ts";
import { laterTurns } from "../context/later-turns.ts";
import { toolsFor } from "../context/tools.ts";
import type { Job } from "../job.ts";
import { modelFor, modelStop } from "../model/choice.ts";
import { reviser } from "../model/middleware.ts";
import { requestModel } from "../model/request.ts";
import { fixedStep } from "./fixed.ts";
import { readReply } from "./reply.ts";

const MAX_CORRECTIONS = 3;

/** One turn of a task's loop: build the context, ask the model, and turn its reply into a decision. */
export async function step(job: Job): Promise<Decision> {
  const { agent, task } = job;
  const fixed = await fixedStep(job);
  if (fixed) return fixed;
  const intervention = interventionFor(task);
  if (intervention) return { events: [intervention] };

  const model = modelFor(job, "step");
  const news = await laterTurns(job, model);
  if (news) return { events: [news] };
  const built = await buildContext(job, model);
  if ("stop" in built) return { events: [stopTask(task, built.stop)] };
  if ("tooLong" in built) return compact(job, built.tooLong, built.room);

  // Middleware may take a tool away for a step, and can't add one.
  const shown = new Set(built.context.prompt.tools.map(({ name }) => name));
  const offered = toolsFor(job).flatMap(({ name }) => (shown.has(name) ? name : []));
  return requestModel(job, {
    ...built.context,
    purpose: "step",
    model,
    revise: reviser(job),
    read: (reply, run) => readReply({ run, agent, task: taskOf(run, task.id), offered }, reply),
  });
}

/** What the runtime does about a model that is getting nowhere. An overflow is the context's to answer. */
function interventionFor(task: TaskState): NewEvent | undefined {
  const { corrections, repeats = [] } = task;
  const failed = modelStop(task);
  if (failed && failed.reason !== "context_overflow") return stopTask(task, failed);
  if (corrections >= MAX_CORRECTIONS) {
    return stopTask(task, {
      reason: "model_error",
      detail: `The model gave ${corrections} unusable replies in a row.`,
    });
  }
  // A call that succeeds is never stopped, since the model may be waiting for its result to change.
  const stuck = repeats.find(({ failed, count, warned }) => failed && warned && count >= REPEATS.stopAt);
  if (stuck) {
    return stopTask(task, {
      reason: "no_progress",
      detail: `The model made the same failing call ${stuck.count} times.`,
    });
  }
  const due = repeats.filter(needsWarning);
  const repeat = due.find(({ failed }) => failed) ?? due[0];
  if (!repeat) return undefined;
  const note = repeat.failed
    ? `You have made the same failing call ${repeat.count} times. Try something else, or say what blocks you. If you go on repeating it, the run is stopped.`
    : `You have made the same call ${repeat.count} times, with the same result. Unless you are waiting for it to change, take another step or give your final answer.`;
  return event("model.corrected", { taskId: task.id, fault: "repeating", note });
}
