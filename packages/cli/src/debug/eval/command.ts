import { SuretyError } from "#base";
import type { Client } from "#client";
import {
  checkIsolation,
  compare,
  type EvalTask,
  junitOf,
  linesOf,
  MAX_TASKS_BYTES,
  objections,
  parseTasks,
  preflight,
  runTrial,
  scoreOf,
  type Trial,
} from "#evals";
import { withLiveClient } from "../../connect.ts";
import { readNamedFile, requireWritable, writeWhole } from "../../files.ts";
import type { AgentName, ClientFlags } from "../../flags.ts";
import { ask, hasKeyboard } from "../../following/keyboard.ts";
import { askedToEnd } from "../../signals.ts";
import { note, paint, printJson, status } from "../../terminal.ts";
import { markdownOf, printReport, progressOf, type Report } from "./report.ts";

type Flags = ClientFlags & {
  agent?: AgentName[];
  repeat: number;
  concurrency: number;
  timeout?: number;
  minPass: number;
  minRoute: number;
  shareFolder?: boolean;
  junit?: string;
  markdown?: string;
  yes?: boolean;
};

export async function evaluate(file: string, flags: Flags): Promise<void> {
  const content = readNamedFile(file, MAX_TASKS_BYTES);
  const tasks = parseTasks(content, file);
  if ((flags.agent?.length ?? 1) * flags.repeat > 1 && !flags.shareFolder) checkIsolation(tasks);
  for (const path of [flags.junit, flags.markdown]) if (path !== undefined) requireWritable(path);
  const stop = new AbortController();
  void askedToEnd().then(() =>
    stop.abort(new SuretyError("interrupted", "The eval was stopped, and its runs are cancelled.")),
  );

  const trials = await withLiveClient(flags, async (client) => {
    const writes = await preflight(client, tasks, flags.agent ?? [undefined], linesOf(content, tasks));
    await confirmWrites(writes, flags, stop.signal);
    return runAll(client, tasks, flags, stop);
  });
  if (trials.flat().length > 0) await report(trials, flags, stop.signal.aborted);
  stop.signal.throwIfAborted();
}

async function confirmWrites(tools: string[], { yes }: Flags, signal: AbortSignal): Promise<void> {
  if (tools.length === 0) return;
  note(
    paint("yellow", "Tasks without stubs can really run these tools, which may write: "),
    tools.join(", "),
  );
  if (yes || !hasKeyboard() || /^y/i.test((await ask("Go on? [y/n] ", /^(y(es)?|no?)$/i, signal)) ?? ""))
    return;
  throw new SuretyError("interrupted", "No task was run. Give the tasks stubs, or pass --yes.");
}

async function report(trials: Trial[][], flags: Flags, isPartial: boolean): Promise<void> {
  const agents = trials.filter((own) => own.length > 0).map(scoreOf);
  const against = isPartial
    ? ["The eval was cut short. These are the runs that had ended."]
    : objections(agents, flags);
  const whole: Report = {
    passed: against.length === 0,
    objections: against,
    agents,
    comparison: compare(agents),
  };
  process.exitCode = whole.passed ? 0 : 1;
  if (flags.junit !== undefined) await writeWhole(flags.junit, [junitOf(agents)]);
  if (flags.markdown !== undefined) await writeWhole(flags.markdown, [markdownOf(whole)]);
  if (flags.json) printJson(whole);
  else printReport(whole);
}

/** Each agent's trials that ended, in the file's order. The agents take turns, so that a slow hour is fair to both. */
async function runAll(
  client: Client,
  tasks: EvalTask[],
  flags: Flags,
  stop: AbortController,
): Promise<Trial[][]> {
  const { agent: agents = [undefined], repeat, concurrency, timeout: timeoutMs } = flags;
  const planned = tasks.flatMap((task) =>
    Array.from({ length: repeat }, () => agents.map((agent) => ({ task, agent }))).flat(),
  );
  const queue = planned.entries();
  const trials: Trial[] = [];
  let done = 0;
  const { signal } = stop;

  async function work(): Promise<void> {
    for (const [index, { task, agent }] of queue) {
      if (signal.aborted) return;
      status(`${done} of ${planned.length} runs have ended`);
      try {
        const trial = await runTrial(client, task, { agent, timeoutMs, signal });
        if (signal.aborted && trial.outcome === "cancelled") return;
        trials[index] = trial;
        note(paint("dim", `[${++done}/${planned.length}] `), ...progressOf(trial));
      } catch (error) {
        stop.abort(
          error instanceof SuretyError
            ? new SuretyError(error.code, `Task "${task.id}": ${error.message}`)
            : error,
        );
      }
    }
  }
  await Promise.all(Array.from({ length: concurrency }, work));
  return agents.map((_, side) => trials.filter((__, index) => index % agents.length === side));
}
