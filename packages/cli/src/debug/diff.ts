import { diffRuns, type Parting, type RunSummary } from "#audit";
import { ROOT_TASK } from "#contracts";
import type { ClientFlags } from "../flags.ts";
import { paint, print, printJson, printTable, quoted } from "../terminal.ts";
import { nameOf, USAGE_HEADINGS, usageCells } from "../words.ts";
import { withRecords } from "./records.ts";

const SIDES = ["A", "B"];

export function diff(a: string, b: string, flags: ClientFlags): Promise<void> {
  return withRecords([a, b], flags, async (records) => {
    const difference = await diffRuns(...records);
    if (flags.json) return printJson(difference);
    const { runs, first, inDeeds } = difference;
    if (first) printParting("They part", first);
    else print("They took the same steps, with the same instructions, replies, calls and results.");
    if (inDeeds) printParting("They first act differently", inDeeds);
    if (!first) print();
    printSummaries(runs);
  });
}

function printParting(heading: string, { taskId, sides }: Parting): void {
  print(paint("bold", taskId === ROOT_TASK ? `${heading} at:` : `${heading} in task ${taskId}, at:`));
  for (const [index, side] of sides.entries()) {
    print(`${SIDES[index]}  `, side ? `event ${side.seq}: ${side.what}` : "no further step");
    for (const line of side ? quoted(side.text, "   │ ") : []) print(...line);
  }
  print();
}

function printSummaries(runs: RunSummary[]): void {
  printTable(
    ["", "RUN", "AGENT", "OUTCOME", ...USAGE_HEADINGS],
    runs.map(({ runId, agent, outcome, stopReason, usage }, index) => [
      SIDES[index] ?? "",
      runId,
      nameOf(agent),
      outcome ? `${outcome} (${stopReason})` : "not finished",
      ...usageCells(usage),
    ]),
  );
  const verdicts = runs.map(({ clauses }) => new Map(Object.entries(clauses)));
  const changed = [...new Set(verdicts.flatMap((side) => [...side.keys()]))]
    .map((id) => [id, ...verdicts.map((side) => side.get(id) ?? "-")])
    .filter(([, a, b]) => a !== b);
  if (changed.length === 0) return;
  print();
  printTable(["CLAUSE", ...SIDES], changed);
}
