import type { CallCost, Costs, Diagnosis } from "#audit";
import { brief } from "#base";
import { ROOT_TASK } from "#contracts";
import { paint, print, printTable, quoted } from "../terminal.ts";
import { counted, dollars, figure, nameOf, tokensOf, USAGE_HEADINGS, usageCells } from "../words.ts";

const ROWS = 5;
const ARGUMENT_CHARS = 50;

export function printDiagnosis(runId: string, { stop, fault, mishaps }: Diagnosis): void {
  if (stop) {
    print();
    print(paint("bold", "Why it stopped: "), `${stop.reason}, at event ${stop.seq}`);
    for (const line of quoted(stop.detail)) print(...line);
  }
  if (fault) {
    const where = fault.runId === runId ? "" : ` of child ${fault.runId}`;
    print(paint("bold", "At fault: "), `${fault.layer}, from event ${fault.seq}${where}`);
    if (fault.summary !== stop?.detail) for (const line of quoted(fault.summary)) print(...line);
  }
  table(
    ["EVENT", "LAYER", "TIMES", "WHAT WENT WRONG"],
    mishaps.map(({ seq, layer, count, taskId, summary }) => [
      String(seq),
      layer,
      figure(count),
      taskId === ROOT_TASK ? summary : `${taskId}: ${summary}`,
    ]),
  );
}

export function printCosts({ inherited, tasks, requests, calls, children }: Costs): void {
  table(
    ["TASK", ...USAGE_HEADINGS],
    dearestFirst(tasks).map(({ taskId, usage }) => [taskId, ...usageCells(usage)]),
  );
  if (inherited) {
    const [, , tokens, cost] = usageCells(inherited);
    print(
      paint(
        "dim",
        `Of that, the original had spent ${tokens} tokens${inherited.costUsd ? ` and ${cost}` : ""}.`,
      ),
    );
  }
  table(
    ["REQUEST", "EVENT", "TASK", "PURPOSE", "MODEL", "TOKENS", "COST"],
    dearestFirst(requests).map(({ request, seq, taskId, purpose, model, usage }) => [
      String(request),
      String(seq),
      taskId,
      purpose,
      model,
      usage ? tokensOf(usage) : "-",
      dollars(usage?.costUsd),
    ]),
  );
  const carried = ({ resultTokens, timesSent }: CallCost) => resultTokens * timesSent;
  table(
    ["CALL", "EVENT", "TOOL", "RESULT", "SENT", "TOKENS"],
    calls
      .toSorted((a, b) => carried(b) - carried(a))
      .map((call) => [
        call.callId,
        String(call.seq),
        `${call.tool} ${brief(JSON.stringify(call.arguments ?? {}), ARGUMENT_CHARS)}`,
        `~${figure(call.resultTokens)}`,
        counted(call.timesSent, "time"),
        `~${figure(carried(call))}`,
      ]),
  );
  table(
    ["CHILD", "AGENT", "OUTCOME", ...USAGE_HEADINGS],
    dearestFirst(children).map(({ runId, agent, outcome = "at work", usage }) => [
      runId,
      nameOf(agent),
      outcome,
      ...(usage ? usageCells(usage) : []),
    ]),
  );
}

type Spender = { usage?: { costUsd?: number; inputTokens: number; outputTokens: number } };

function dearestFirst<Row extends Spender>(rows: Row[]): Row[] {
  const cost = ({ usage }: Row) => usage?.costUsd ?? 0;
  const tokens = ({ usage }: Row) => (usage ? usage.inputTokens + usage.outputTokens : 0);
  return rows.toSorted((a, b) => cost(b) - cost(a) || tokens(b) - tokens(a));
}

function table(headings: string[], rows: string[][]): void {
  if (rows.length === 0) return;
  print();
  printTable(headings, rows.slice(0, ROWS));
  if (rows.length > ROWS) print(paint("dim", `and ${figure(rows.length - ROWS)} more; --json has them all`));
}
