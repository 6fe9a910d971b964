import type { Decision, Handler, Runtime, Secrets } from "#runtime";
import { dueWork, preview, type RunState, taskOf, type WorkOf } from "#state";
import { recordBaseline } from "./baseline.ts";
import { finishRun } from "./result/finish.ts";
import { examineAnswer } from "./round/answer.ts";
import { examineCalls } from "./round/calls.ts";
import { validate } from "./round/validate.ts";
import { settleTask } from "./settle.ts";

export function finalizerHandlers(runtime: Runtime, secrets: Secrets): Record<WorkOf<"finalizer">, Handler> {
  const settle = (run: RunState, taskId: string) => settleTask(run, taskOf(run, taskId));
  const finish = (run: RunState) => finishRun(runtime, secrets, run);

  /** A round's verdict and the end that it leads to share one commit. */
  async function validateAndEnd(run: RunState, taskId: string): Promise<Decision> {
    const [agent, task] = [await runtime.agentOf(run), taskOf(run, taskId)];
    const { rulings, artifacts, answer } = await examineAnswer(runtime, run, agent, task);
    const calls = await examineCalls(runtime, run, task);
    const examined = {
      rulings: [...rulings, ...calls.rulings],
      artifacts: [...artifacts, ...calls.artifacts],
      answer,
    };
    const now = runtime.clock.now();
    const round = validate(run, agent, taskId, examined, now);
    const after = preview(run, round.events, now);
    const isDue = (key: string) => dueWork(after).some((work) => work.key === key);
    if (!isDue("finish:") && !isDue(`settle:${taskId}`)) return round;
    const end = isDue("finish:") ? await finish(after) : settle(after, taskId);
    return {
      ...end,
      events: [...round.events, ...end.events],
      artifacts: [...(round.artifacts ?? []), ...(end.artifacts ?? [])],
    };
  }

  return {
    baseline: async (run) => ({ events: [recordBaseline(run, await runtime.agentOf(run))] }),
    validate: validateAndEnd,
    settle,
    finish,
  };
}
