import { brief, isRecord } from "#base";
import { type EventData, ROOT_TASK, type RunEvent, type ToolResult } from "#contracts";
import { describeWait } from "#state";
import { type Line, paint, quoted } from "../terminal.ts";
import { counted, nameOf } from "../words.ts";

const LINE_CHARS = 160;
const REMARK_CHARS = 400;
const CAUSE_LINES = 5;

/** Tells one run's events as lines that a person can follow. Most events are bookkeeping, and have none. */
export class Progress {
  readonly #calls = new Map<string, EventData<"tool.requested">>();
  /** By task. An answer that is accepted is the result, so only one that is refused is told here. */
  readonly #answers = new Map<string, string>();
  #lastShownCall: string | undefined;

  linesFor(event: RunEvent): Line[] {
    const lastShownCall = this.#lastShownCall;
    const lines = this.#tell(event);
    if (lines.length > 0 && this.#lastShownCall === lastShownCall) this.#lastShownCall = undefined;
    return lines;
  }

  #tell({ type, data }: RunEvent): Line[] {
    switch (type) {
      case "run.accepted":
        return [[paint("dim", `Agent ${nameOf(data.agent)}`)]];
      case "route.decided": {
        // A rule's reason names its route. A model's need not.
        const reason = data.by === "rule" ? data.reason : `Route ${data.name}: ${data.reason}`;
        return data.name ? [[paint("dim", brief(reason, LINE_CHARS))]] : [];
      }
      case "plan.committed":
        return this.#planned(data);
      case "task.started":
        return data.taskId === ROOT_TASK ? [] : [[`Task ${data.taskId} started`]];
      case "task.finished":
        return data.taskId === ROOT_TASK
          ? []
          : [[`Task ${data.taskId} ${data.status}${because(data.detail)}`]];
      case "model.responded":
        this.#answers.set(data.taskId, data.calls.length > 0 ? "" : data.text);
        return data.calls.length > 0 ? remark(data.text) : [];
      case "model.failed": {
        const next = data.fallback
          ? "; changing to the fallback model"
          : data.retryAt
            ? "; trying again"
            : "";
        return warn(`The model request failed${because(data.error.message)}${next}`);
      }
      case "model.corrected":
        return warn(`The model's reply was of no use (${data.fault})`);
      case "context.compacted":
        return [[paint("dim", "Shortened the history")]];
      case "tool.requested":
        return this.#requested(data);
      case "tool.finished":
        return this.#finished(data);
      case "attempt.expired":
        return warn(`${this.#calls.get(data.callId)?.tool ?? "A call"} was interrupted (${data.reason})`);
      case "approval.decided":
        return [
          [
            `${DECIDED[data.decision]} (${data.decidedBy ? `${data.decidedBy}, through ${data.by}` : data.by})${because(data.reason)}`,
          ],
        ];
      case "effect.resolved":
        return [[`${data.tool} was found to be ${data.outcome.replace("_", " ")} (${data.by})`]];
      case "message.received":
        return [[paint("dim", `Message from ${data.by}`)]];
      case "wait.started":
        return [[paint("yellow", `  ${describeWait(data).description}`)]];
      case "signal.received":
        return [[paint("dim", `Signal ${brief(data.name, LINE_CHARS)} from ${data.by}`)]];
      case "child.started":
        return [[`Delegated to ${nameOf(data.agent)}, as run ${data.runId}`]];
      case "child.finished":
        return [[`Run ${data.runId} ended: ${data.outcome}`]];
      case "candidate.proposed":
        return [[paint("bold", `${subjectOf(data.taskId)} says that it is done. Checking.`)]];
      case "validation.voided":
        return warn(`Files changed under the checks, so they run again${because(data.paths.join(", "))}`);
      case "validation.failed": {
        const failed = data.results
          .filter(({ status }) => status === "failed")
          .map(({ clauseId }) => clauseId);
        const next = data.feedback ? " Sent back for repair." : "";
        return [
          ...remark(this.#answers.get(data.taskId)),
          [paint("red", `Refused: ${brief(failed.join(", "), LINE_CHARS)} failed.${next}`)],
        ];
      }
      case "run.stopping":
        return warn(brief(data.detail, REMARK_CHARS));
      default:
        return [];
    }
  }

  #planned({ tasks, reason, callId }: EventData<"plan.committed">): Line[] {
    // The call that wrote a plan ends with it, and the tasks have told that story by then.
    if (callId) this.#calls.delete(callId);
    if (tasks.length === 0) return [];
    const ids = brief(tasks.map(({ id }) => id).join(", "), LINE_CHARS);
    return [[`${reason ? "New plan" : "Plan"} of ${counted(tasks.length, "task")}: ${ids}`]];
  }

  #requested(call: EventData<"tool.requested">): Line[] {
    this.#calls.set(call.callId, call);
    if (call.origin === "runtime") return [];
    this.#lastShownCall = call.callId;
    return [["→ ", paint("bold", labelOf(call)), ` ${gistOf(call.arguments)}`]];
  }

  #finished(result: EventData<"tool.finished">): Line[] {
    const call = this.#calls.get(result.callId);
    this.#calls.delete(result.callId);
    if (!call || (call.origin === "runtime" && result.status === "ok")) return [];
    const which = this.#lastShownCall === call.callId ? "" : `${labelOf(call)}: `;
    const how = result.verification === "reconciled" ? "reconciled, not run again: " : "";
    const succeeded = result.verdict?.passed ?? (result.status === "ok" && !result.facts?.exitCode);
    const mark = succeeded ? paint("green", "✓") : paint("red", "✗");
    const why = !succeeded && (call.origin === "check" || result.facts?.exitCode) ? causeOf(result) : [];
    return [["  ", mark, paint("dim", ` ${which}${how}${outcomeOf(result)}`)], ...why];
  }
}

const DECIDED = { approve: "Approved", deny: "Denied", expired: "The approval expired" };

const warn = (text: string): Line[] => [[paint("yellow", `! ${text}`)]];
const remark = (text = "") => (text.trim() ? quoted(brief(text, REMARK_CHARS), "│ ") : []);
const because = (detail: string | undefined) => (detail ? `: ${brief(detail, LINE_CHARS)}` : "");
const subjectOf = (taskId: string) => (taskId === ROOT_TASK ? "The agent" : `Task ${taskId}`);

function labelOf({ tool, origin, clauseId }: EventData<"tool.requested">): string {
  return origin === "check" ? `[${clauseId}]` : tool;
}

/** A path or a command says more by itself than the JSON around it. */
function gistOf(args: unknown): string {
  const main = isRecord(args) ? (args.command ?? args.pattern ?? args.path ?? args.url) : undefined;
  return brief(typeof main === "string" ? main : (JSON.stringify(args) ?? ""), LINE_CHARS);
}

function outcomeOf({ status, observation, verdict, facts }: ToolResult): string {
  // A check in a clean room may fail with the exit code 0, and only its verdict says why.
  const [firstLine = ""] = (facts?.proof && verdict ? verdict.detail : observation)
    .trimStart()
    .split("\n", 1);
  return (status === "ok" ? "" : `${status}: `) + brief(firstLine, LINE_CHARS);
}

/** How TAP, node:test, Jest, Vitest, pytest and Go begin the line of a test that failed. */
const FAILED_TEST = /^\s*(not ok|✖(?! failing tests:)|●|(--- )?FAIL(ED)?:?) /;

/** Why a command failed: the tests that it names, or else its last lines. */
function causeOf({ observation }: ToolResult): Line[] {
  const [, ...lines] = observation.split("\n").filter((line) => line.trim());
  // A runner may name a test as it fails, and again in its summary.
  const failedTests = [...new Set(lines.filter((line) => FAILED_TEST.test(line)).map((line) => line.trim()))];
  const telling = failedTests.length > 0 ? failedTests.slice(0, CAUSE_LINES) : lines.slice(-CAUSE_LINES);
  return telling.flatMap((line) => quoted(brief(line, LINE_CHARS), "    │ "));
}
