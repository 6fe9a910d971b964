import type { Score } from "./score.ts";
import type { Trial } from "./trial.ts";

/** A suite for each agent, and a case for each run. */
export function junitOf(scores: Score[]): string {
  const suites = scores.map(({ agent, passed, trials }) => {
    const counts = `tests="${passed.of}" failures="${passed.of - passed.hits}"`;
    return `  <testsuite name="${escaped(agent)}" ${counts}>\n${trials.map((trial) => caseOf(agent, trial)).join("")}  </testsuite>\n`;
  });
  return `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites>\n${suites.join("")}</testsuites>\n`;
}

function caseOf(
  agent: string,
  { taskId, runId, ms, passed, stopReason, reason = "", assurance }: Trial,
): string {
  const failure = passed ? "" : `<failure type="${stopReason}" message="${escaped(reason)}"/>`;
  const names = `classname="${escaped(agent)}" name="${escaped(taskId)}"`;
  return `    <testcase ${names} time="${ms / 1000}">${failure}<system-out>Run ${runId}, assurance ${assurance}</system-out></testcase>\n`;
}

/** XML has no way to write most control characters. */
function escaped(text: string): string {
  return text
    .replace(/[<>&"\t\r\n]/g, (mark) => `&#${mark.charCodeAt(0)};`)
    .replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, "\ufffd");
}
