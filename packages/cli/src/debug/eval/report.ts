import { type Comparison, describeInterval, describeRate, ratesByTask, type Score, type Trial } from "#evals";
import { span } from "../../summary.ts";
import { type Line, paint, print, printTable } from "../../terminal.ts";
import { dollars, nameOf, tokensOf } from "../../words.ts";

export type Report = { passed: boolean; objections: string[]; agents: Score[]; comparison?: Comparison };

type Table = [headings: string[], rows: string[][]];

const MAX_FAILURES_LISTED = 50;

const seconds = (ms: number) => `${(ms / 1000).toFixed(1)} s`;

export function progressOf(trial: Trial): Line {
  const {
    taskId,
    runId,
    agent,
    passed,
    outcome,
    stopReason,
    fault,
    neededPerson,
    route,
    ms,
    reason,
    assurance,
  } = trial;
  const layer = fault ? `, in the ${fault.layer} layer` : "";
  const failure = neededPerson ? "needed a person" : `${outcome} (${stopReason})${layer}: ${reason}`;
  const success = assurance === "stubbed" ? "passed, with stubs" : "passed";
  const misrouted =
    route && !route.correct ? `, took route ${route.taken ?? "none"} and not ${route.expected}` : "";
  return [
    passed ? paint("green", "✓") : paint("red", "✗"),
    ` ${taskId} on ${nameOf(agent)}: ${passed ? success : failure.replace(/\s+/g, " ")}${misrouted}`,
    paint("dim", `, ${seconds(ms)}, run ${runId}`),
  ];
}

function tablesOf({ agents: scores, comparison }: Report): Table[] {
  const rates = scores.map(({ trials }) => ratesByTask(trials));
  const ids = [...new Set(rates.flatMap((byTask) => [...byTask.keys()]))];
  const isChanged = (id: string) => comparison?.changed.some(({ taskId }) => taskId === id);
  const repeats = Math.max(...rates.flatMap((byTask) => [...byTask.values()].map(({ of }) => of)), 1);
  const passesOf = (id: string) =>
    rates.map((byTask) => `${byTask.get(id)?.hits ?? 0}/${byTask.get(id)?.of ?? 0}`);
  return [
    [
      ["TASK", ...scores.map(({ agent }) => agent), ...(comparison ? ["CHANGED"] : [])],
      ids.map((id) => [id, ...passesOf(id), ...(comparison ? [isChanged(id) ? "yes" : ""] : [])]),
    ],
    [
      [
        "AGENT",
        "VERIFIED PASSES",
        "OF THEM JUDGED",
        "ROUTES",
        "95% INTERVAL",
        `PASS^${repeats}`,
        "TOKENS",
        "COST",
        "MEDIAN",
        "SLOWEST",
      ],
      scores.map((score) => [
        score.agent,
        describeRate(score.passed),
        String(score.judged),
        describeRate(score.routes),
        describeInterval(score.interval),
        describeRate(score.alwaysPassed),
        tokensOf(score.usage),
        dollars(score.usage.costUsd),
        seconds(score.medianMs),
        seconds(score.slowestMs),
      ]),
    ],
  ];
}

function notesOf({ agents, comparison }: Report): string[] {
  const stubbed = agents
    .flatMap(({ trials }) => trials)
    .filter(({ assurance }) => assurance === "stubbed").length;
  return [
    ...(stubbed > 0 ? [`${stubbed} of the runs had stubs, and prove nothing about the real tools.`] : []),
    ...(comparison ? [comparison.summary] : []),
    ...(comparison && agents[0]?.agent === agents[1]?.agent ? ["Both sides are the same version."] : []),
  ];
}

export function printReport(report: Report): void {
  for (const table of tablesOf(report)) {
    printTable(...table);
    print();
  }
  for (const note of notesOf(report)) print(note);
  for (const objection of report.objections) print(paint("red", "Failed"), `: ${objection}`);
  if (report.passed) print(paint("green", "Passed"));
}

/** Ids and versions are plain names. What a run or a model wrote stands in a code span. */
export function markdownOf(report: Report): string {
  const row = (cells: string[]) => `| ${cells.join(" | ")} |`;
  const tables = tablesOf(report).map(([headings, rows]) =>
    [headings, headings.map(() => "---"), ...rows].map(row).join("\n"),
  );
  const failures = report.agents
    .flatMap(({ trials }) => trials.filter(({ passed }) => !passed))
    .slice(0, MAX_FAILURES_LISTED)
    .map(
      ({ taskId, agent, runId, reason = "" }) =>
        `- ${taskId} on ${nameOf(agent)}, run ${runId}: ${span(reason)}`,
    );
  const blocks = [
    `## Eval: ${report.passed ? "passed" : "failed"}`,
    ...report.objections,
    ...notesOf(report),
    ...tables,
    ...(failures[0] ? ["### Failed runs", failures.join("\n")] : []),
  ];
  return `${blocks.join("\n\n")}\n`;
}
