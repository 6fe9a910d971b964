import { rebuildRequest } from "#audit";
import { brief, SuretyError } from "#base";
import type { RunEvent } from "#contracts";
import { describeCheck, describeGuard, dueWork, fold, type RunState, statusOf, waitsOf } from "#state";
import type { ClientFlags } from "../flags.ts";
import { paint, print, printExactly, printJson, printTable } from "../terminal.ts";
import { nameOf, timeOf, USAGE_HEADINGS, usageCells } from "../words.ts";
import { type RunRecord, withRecords } from "./records.ts";

type Flags = ClientFlags & { to?: number; request?: number; child?: string };

const LINE_CHARS = 160;

export function replay(name: string, flags: Flags): Promise<void> {
  return withRecords([name], flags, async ([record]) => {
    const history = historyIn(record, flags.child);
    if (flags.request) return printExactly(await rebuildRequest(history, flags.request, record.read));

    const { to = history.length } = flags;
    const last = history[to - 1];
    if (!last)
      throw new SuretyError(
        "not_found",
        `The run has no event ${to}. Give a number from 1 to ${history.length}.`,
      );
    const run = fold(history.slice(0, to));
    if (flags.json) return printJson(run);
    print(
      paint("bold", `Event ${to} of ${history.length}: ${last.type}`),
      paint("dim", ` at ${timeOf(last.at)}`),
    );
    printState(run);
  });
}

function historyIn({ history, children }: RunRecord, child: string | undefined): RunEvent[] {
  const found = child === undefined ? history : children.find(([first]) => first?.runId === child);
  if (found) return found;
  throw new SuretyError("unknown_run", `The run has no child "${child}". surety show lists its children.`);
}

function printState(run: RunState): void {
  const { runId, input, result, stopping, contract } = run;
  const status = result ? `${result.outcome} (${result.stopReason})` : statusOf(run);
  print(`Run ${runId}, agent ${nameOf(input.agent)}: ${status}`);
  print();
  printTable(
    ["TASK", "STATUS", ...USAGE_HEADINGS],
    run.tasks.map((task) => [task.id, task.round ? "being checked" : task.status, ...usageCells(task.spent)]),
  );
  const sections = {
    Budget: Object.entries(input.budget).map(([limit, value]) => `${limit} ${value}`),
    Contract: [
      ...contract.clauses.map(({ id, source, check }) => `${id} (${source}): ${describeCheck(check)}`),
      ...contract.guards.map(describeGuard),
    ],
    "Open requests": run.tasks.flatMap(({ id, request }) =>
      request ? `${request.request} (${request.purpose} of ${id})` : [],
    ),
    "Open calls": run.calls.map(
      (call) => `${call.callId} ${call.tool} ${JSON.stringify(call.arguments ?? {})}`,
    ),
    "Proposed answers": run.tasks.flatMap(({ id, candidate }) => (candidate ? `${id}: ${candidate}` : [])),
    "Unknown effects": run.unknown.map(({ callId, tool }) => `${callId} ${tool}`),
    Stopping: stopping ? [stopping.detail] : [],
    "Waiting for": waitsOf(run).map((wait) => `${wait.for}: ${wait.description}`),
    "Due next": dueWork(run).map(({ kind, subject, mailbox }) => `${mailbox}: ${kind} ${subject}`),
  };
  for (const [heading, lines] of Object.entries(sections)) {
    if (lines.length === 0) continue;
    print();
    print(paint("bold", heading));
    for (const line of lines) print(`  ${brief(line, LINE_CHARS)}`);
  }
}
