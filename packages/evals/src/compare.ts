import { chanceOfDifference } from "./chance.ts";
import { type Rate, ratesByTask, type Score } from "./score.ts";

const CLEAR_BELOW = 0.05;

export type Comparison = {
  verdict: "better" | "worse" | "no clear difference";
  /** How often equal agents would differ this much on these tasks. */
  p: number;
  changed: { taskId: string; baseline: Rate; candidate: Rate }[];
  summary: string;
};

/** Of the second agent against the first. */
export function compare([first, second]: Score[]): Comparison | undefined {
  if (!first || !second) return undefined;
  const before = ratesByTask(first.trials);
  const pairs = [...ratesByTask(second.trials)].flatMap(([taskId, candidate]) => {
    const baseline = before.get(taskId);
    return baseline ? { taskId, baseline, candidate } : [];
  });
  const gainIn = ({ baseline, candidate }: (typeof pairs)[number]) =>
    candidate.hits * baseline.of - baseline.hits * candidate.of;
  const changed = pairs.filter((pair) => gainIn(pair) !== 0);
  const p = chanceOfDifference(pairs.map(({ baseline, candidate }) => [baseline, candidate]));
  const isGain = changed.reduce((sum, pair) => sum + gainIn(pair), 0) > 0;
  const verdict = p >= CLEAR_BELOW ? "no clear difference" : isGain ? "better" : "worse";
  const chance = p < 0.001 ? "p < 0.001" : `p = ${p.toFixed(3)}`;
  const summary =
    verdict === "no clear difference"
      ? `There is no clear difference between ${first.agent} and ${second.agent} (${chance}).${changed[0] ? " More repeats could show one." : ""}`
      : `${second.agent} is ${verdict} than ${first.agent} on these tasks (${chance}).`;
  return { verdict, p, changed, summary };
}
