import { brief } from "#base";
import { ROOT_TASK, type Secret, type Workspace } from "#contracts";
import {
  type Decision,
  openSecrets,
  type Runtime,
  SpendingCaps,
  type Subscription,
  startActor,
} from "#runtime";
import { callOf, type RunState, stopTask, taskOf, type WorkOf } from "#state";
import { type Job, SetupError } from "./job.ts";
import { judge } from "./judge/judge.ts";
import { resuming } from "./model/request.ts";
import { begin } from "./opening/begin.ts";
import { answer } from "./runner/answer.ts";
import { step } from "./runner/step.ts";

export type PlannerOptions = {
  slots?: number;
  secrets?: Record<string, Secret>;
  retryForMs?: number;
  workspaces?: Record<string, Workspace>;
};

/** The only service that calls models. A slot is held for as long as a request takes. */
export function startPlanner(runtime: Runtime, options: PlannerOptions = {}): Promise<Subscription> {
  const secrets = openSecrets(options.secrets);
  const caps = new SpendingCaps(runtime, options.workspaces);

  async function decide(run: RunState, taskId: string, how: (job: Job) => Decision | Promise<Decision>) {
    const task = taskOf(run, taskId);
    try {
      return await how({
        runtime,
        secrets,
        caps,
        workspace: options.workspaces?.[run.workspaceId],
        run,
        task,
        retryForMs: options.retryForMs,
        agent: await runtime.agentOf(run),
      });
    } catch (error) {
      if (!(error instanceof SetupError)) throw error;
      const detail = brief(secrets.mask(error.message), 1_000);
      return { events: [stopTask(task, { reason: "setup_failed", detail })] };
    }
  }

  const asking = { open: resuming(begin), step: resuming(step), judge: resuming(judge) };
  return startActor<WorkOf<"planner">>(runtime, {
    mailboxes: ["planner"],
    slots: options.slots ?? 256,
    handlers: {
      open: (run) => decide(run, ROOT_TASK, asking.open),
      step: (run, taskId) => decide(run, taskId, asking.step),
      judge: (run, taskId) => decide(run, taskId, asking.judge),
      answer(run, callId) {
        const call = callOf(run, callId);
        return decide(run, call.taskId, (job) => answer(job, call));
      },
    },
  });
}
