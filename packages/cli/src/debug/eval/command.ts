import { SuretyError } from "#base";
import type { Client } from "#client";
import { withLiveClient } from "../../connect.ts";
import type { AgentName, ClientFlags } from "../../flags.ts";
import { askedToEnd } from "../../signals.ts";
import { note, paint, print, printJson, printTable, status } from "../../terminal.ts";
import { dollars, nameOf, tokensOf } from "../../words.ts";
import { describeRate, objections, type Score, scoreOf } from "./score.ts";
import { checkIsolation, type EvalTask, readTasks } from "./tasks.ts";
import { runTrial, type Trial } from "./trial.ts";

type Flags = ClientFlags & {
  agent?: AgentName[];
  repeat: number;
  concurrency: number;
  timeout?: number;
  minPass: number;
  minRoute: number;
  shareFolder?: boolean;
};

const DEFAULT_TIMEOUT_MS = 10 * 60_000;

export async function evaluate(file: string, flags: Flags): Promise<void> {
  const tasks = readTasks(file);
  if ((flags.agent?.length ?? 1) * flags.repeat > 1 && !flags.shareFolder) checkIsolation(tasks);
  const scores = (await withLiveClient(flags, (client) => runAll(client, tasks, flags))).map(scoreOf);
  const against = objections(scores, flags);
  process.exitCode = against.length === 0 ? 0 : 1;
  if (flags.json) return printJson({ passed: against.length === 0, objections: against, agents: scores });

  printScores(tasks, scores);
  print();
  for (const objection of against) print(paint("red", "Failed"), `: ${objection}`);
  if (against.length === 0) print(paint("green", "Passed"));
}

/** Each agent's trials, in the file's order. The agents take turns, so that a slow hour is fair to both. */
async function runAll(client: Client, tasks: EvalTask[], flags: Flags): Promise<Trial[][]> {
  const { agent: agents = [undefined], repeat, concurrency, timeout: timeoutMs = DEFAULT_TIMEOUT_MS } = flags;
  const planned = tasks.flatMap((task) =>
    Array.from({ length: repeat }, () => agents.map((agent) => ({ task, agent }))).flat(),
  );
  const queue = planned.entries();
  const trials: Trial[] = [];
  let done = 0;
  const stop = new AbortController();
  const { signal } = stop;
  void askedToEnd().then(() =>
    stop.abort(new SuretyError("interrupted", "The eval was stopped, and its runs are cancelled.")),
  );

  async function work(): Promise<void> {
    for (const [index, { task, agent }] of queue) {
      if (signal.aborted) return;
      status(`${done} of ${planned.length} runs have ended`);
      try {
        const trial = await runTrial(client, task, { agent, timeoutMs, signal });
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
  signal.throwIfAborted();
  return agents.map((_, side) => trials.filter((__, index) => index % agents.length === side));
}

const seconds = (ms: number) => `${(ms / 1000).toFixed(1)} s`;

function progressOf(trial: Trial) {
  const { taskId, runId, agent, passed, outcome, stopReason, fault, neededPerson, route, ms } = trial;
  const layer = fault ? `, in the ${fault.layer} layer` : "";
  const failure = neededPerson ? "needed a person" : `${outcome} (${stopReason})${layer}`;
  const misrouted =
    route && !route.correct ? `, took route ${route.taken ?? "none"} and not ${route.expected}` : "";
  return [
    passed ? paint("green", "✓") : paint("red", "✗"),
    ` ${taskId} on ${nameOf(agent)}: ${passed ? "passed" : failure}${misrouted}`,
    paint("dim", `, ${seconds(ms)}, run ${runId}`),
  ];
}

function printScores(tasks: EvalTask[], scores: Score[]): void {
  const passesOf = (id: string, { trials }: Score) => {
    const { hits, of } = scoreOf(trials.filter(({ taskId }) => taskId === id)).passed;
    return `${hits}/${of}`;
  };
  printTable(
    ["TASK", ...scores.map(({ agent }) => agent)],
    tasks.map(({ id }) => [id, ...scores.map((score) => passesOf(id, score))]),
  );
  print();
  printTable(
    ["AGENT", "VERIFIED PASSES", "OF THEM JUDGED", "ROUTES", "TOKENS", "COST", "MEDIAN", "SLOWEST"],
    scores.map(({ agent, passed, judged, routes, usage, medianMs, slowestMs }) => [
      agent,
      describeRate(passed),
      String(judged),
      describeRate(routes),
      tokensOf(usage),
      dollars(usage.costUsd),
      seconds(medianMs),
      seconds(slowestMs),
    ]),
  );
}
