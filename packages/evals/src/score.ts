import type { UsageSummary } from "#contracts";
import { addUsage, NO_USAGE } from "#state";
import { type Interval, intervalOf } from "./chance.ts";
import type { Trial } from "./trial.ts";

export type Rate = { hits: number; of: number };

export type Score = {
  agent: string;
  passed: Rate;
  /** Where the true pass rate on these tasks lies, with 95% confidence. */
  interval: Interval;
  /** The tasks that passed in every one of their runs: pass^k, for k repeats. */
  alwaysPassed: Rate;
  /** The passes that rest on a model's judgement. */
  judged: number;
  routes: Rate;
  usage: UsageSummary;
  medianMs: number;
  slowestMs: number;
  trials: Trial[];
};

export function scoreOf(trials: Trial[]): Score {
  const passes = trials.filter(({ passed }) => passed);
  const routes = trials.flatMap(({ route }) => route ?? []);
  const times = trials.map(({ ms }) => ms).sort((a, b) => a - b);
  const tasks = [...ratesByTask(trials).values()];
  return {
    agent: [...new Set(trials.map(({ agent }) => `${agent.id}@${agent.version}`))].join(", "),
    interval: intervalOf({ hits: passes.length, of: trials.length }),
    alwaysPassed: { hits: tasks.filter(({ hits, of }) => hits === of).length, of: tasks.length },
    passed: { hits: passes.length, of: trials.length },
    judged: passes.filter(({ judged }) => judged).length,
    routes: { hits: routes.filter(({ correct }) => correct).length, of: routes.length },
    usage: trials.reduce((total, { usage }) => addUsage(total, usage), NO_USAGE),
    medianMs: times[Math.floor(times.length / 2)] ?? 0,
    slowestMs: times.at(-1) ?? 0,
    trials,
  };
}

export function ratesByTask(trials: Trial[]): Map<string, Rate> {
  const rates = new Map<string, Rate>();
  for (const { taskId, passed } of trials) {
    const { hits = 0, of = 0 } = rates.get(taskId) ?? {};
    rates.set(taskId, { hits: hits + Number(passed), of: of + 1 });
  }
  return rates;
}

export function describeInterval([low, high]: Interval): string {
  return `${Math.floor(low * 100)}% to ${Math.ceil(high * 100)}%`;
}

/** Rounded down, so that a rate that misses its mark never reads as if it met it. */
export function describeRate({ hits, of }: Rate): string {
  return of === 0 ? "-" : `${hits}/${of} (${Math.floor((hits * 100) / of)}%)`;
}

/** Why the last agent must not be released. It has to reach both marks, and pass as often as the one before it. */
export function objections(
  scores: Score[],
  { minPass, minRoute }: { minPass: number; minRoute: number },
): string[] {
  const [candidate, baseline] = scores.toReversed();
  if (!candidate) return [];
  const { agent, passed, routes } = candidate;
  const misses = ({ hits, of }: Rate, percent: number) => hits * 100 < of * percent;
  return [
    misses(passed, minPass) && `${agent} passes ${describeRate(passed)}, and --min-pass is ${minPass}.`,
    misses(routes, minRoute) &&
      `${agent} routes ${describeRate(routes)} correctly, and --min-route is ${minRoute}.`,
    baseline && passed.hits < baseline.passed.hits && `${agent} passes less often than ${baseline.agent}.`,
  ].filter((objection) => typeof objection === "string");
}
