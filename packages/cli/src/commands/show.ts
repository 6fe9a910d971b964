import { costsOf, diagnose, unresolvedNow } from "#audit";
import { type RunEvent, type RunView, textOf } from "#contracts";
import { approvalsOf, fold, viewOf } from "#state";
import { printCosts, printDiagnosis } from "../debug/diagnosis.ts";
import { type RunRecord, withRecords } from "../debug/records.ts";
import { type ClientFlags, commandFor } from "../flags.ts";
import { Progress } from "../following/progress.ts";
import { approvalLines, howToDecide, reportOf } from "../following/report.ts";
import { type Line, paint, print, printJson, quoted } from "../terminal.ts";
import { nameOf } from "../words.ts";

export function show(name: string, flags: ClientFlags & { events?: boolean }): Promise<void> {
  return withRecords([name], flags, async ([record]) => {
    const { history, children, client } = record;
    if (flags.events) return history.forEach(printJson);
    const run = fold(history);
    // Only the server knows of a wait that is no event, such as a run that is set aside.
    const view = client && !run.result ? await client.get(run.runId) : viewOf(run);
    const [diagnosis, costs] = [diagnose(history, children), costsOf(history)];
    if (flags.json) return printJson({ ...view, diagnosis, costs });

    const { result } = view;
    const lines = [
      ...quoted(textOf(run.input.request), "> "),
      ...timelineOf(history),
      ...(result
        ? reportOf(run.runId, result, commandFor(flags), unresolvedNow(result, [history, ...children]))
        : waitingLines(view, record, flags)),
    ];
    for (const line of lines) print(...line);
    printDiagnosis(run.runId, diagnosis);
    printCosts(costs);
  });
}

/** Each line starts with its event's number, which `replay --to` and `fork --at` take. */
function timelineOf(history: RunEvent[]): Line[] {
  const progress = new Progress();
  const width = String(history.length).length;
  return history.flatMap((event) => {
    const { type, data, seq } = event;
    const lines = progress.linesFor(event);
    if (type === "run.forked")
      lines.push([paint("bold", `Forked here: ${nameOf(data.agent)} goes on with ${data.tools} tools`)]);
    if (type === "tool.finished" && data.recorded) lines.at(-1)?.push(paint("yellow", " (recorded)"));
    return lines.map((line) => [paint("dim", `${String(seq).padStart(width)}  `), ...line]);
  });
}

function waitingLines(view: RunView, { history, children }: RunRecord, flags: ClientFlags): Line[] {
  const approvals = [history, ...children].flatMap((each) => approvalsOf(fold(each)));
  return [
    [],
    [paint("bold", view.status)],
    ...(view.waiting ?? []).map((wait) => [`Waiting for ${wait.for}: ${wait.description}`]),
    ...approvals.flatMap((approval) => [
      ...approvalLines(approval),
      ...howToDecide(approval.id, commandFor(flags)),
    ]),
  ];
}
