import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { SuretyError } from "#base";
import { linesOf, parseTasks, preflight, runTrial } from "#evals";
import { createRunner, type RunnerOptions } from "#host";

export type TaskOptions = RunnerOptions & {
  /** In place of each task's own, and of the config's default. */
  agentId?: string;
  timeoutMs?: number;
  /** Lets a task without stubs run on an agent whose tools write outside its folder. */
  realWrites?: boolean;
};

/** Declares a test for each task of an eval's file, on a runner in this process. `test` is the `it` of vitest, Jest or node:test. */
export function testTasks(
  test: (name: string, body: () => Promise<void>) => unknown,
  file: string,
  open: TaskOptions | (() => TaskOptions | Promise<TaskOptions>) = {},
): void {
  const content = readFileSync(file);
  const tasks = parseTasks(content, file);
  for (const task of tasks) {
    test(task.id, async () => {
      const { agentId, timeoutMs, realWrites, ...options } = typeof open === "function" ? await open() : open;
      const agent = agentId === undefined ? undefined : { id: agentId };
      const runner = await createRunner(options);
      const { client } = runner;
      try {
        const writes = await preflight(client, [task], [agent], linesOf(content, tasks));
        if (writes.length > 0 && !realWrites)
          throw new SuretyError(
            "invalid_input",
            `The task has no stubs, so ${writes.join(", ")} would really run. Give it stubs, or set realWrites.`,
          );
        const { passed, reason, route } = await runTrial(client, task, {
          agent,
          timeoutMs,
          signal: new AbortController().signal,
        });
        assert.ok(passed, reason);
        assert.ok(route?.correct ?? true, `It took the route ${route?.taken}, not ${route?.expected}.`);
      } finally {
        await runner.close();
      }
    });
  }
}
