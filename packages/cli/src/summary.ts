import { brief, clip } from "#base";
import { describeTests, LAYER_NAMES, type RunResult, textOf, type ValidationResult } from "#contracts";
import { completionOf, usageOf } from "./following/report.ts";
import { spellOut } from "./terminal.ts";

/*
 * A run's proof as Markdown, for a pull request. Any text that Surety didn't word stands in a code span or a
 * fence, where no link, image, HTML, mention or closing keyword has an effect.
 */

const MARKS = { passed: "✅", held: "✅", failed: "❌", skipped: "➖", not_applied: "➖" };
/** With these, the summary fits GitHub's limit of 65,536 characters for a pull request's text. */
const MAX_LIST_CHARS = 12_000;
const MAX_ANSWER_CHARS = 4000;
const MAX_SPAN_CHARS = 600;

export function summaryOf(runId: string, result: RunResult): string {
  const { outcome, stopReason, validation, proof, unresolved, finalOutput, usage } = result;
  const answer = textOf(finalOutput).trim();
  const clauses = validation.toSorted(
    (a, b) => Number(a.status === "passed") - Number(b.status === "passed"),
  );
  const layers = (proof?.layers ?? []).map(
    ({ layer, status, detail }) =>
      `${MARKS[status]} **${LAYER_NAMES[layer]}** ${status.replace("_", " ")}: ${span(detail)}`,
  );
  const open = unresolved.flatMap(({ kind, description }) => (kind === "clause" ? [] : span(description)));
  const blocks = [
    `## Surety: ${outcome}`,
    outcome === "completed" ? `Completed: ${completionOf(result)}.` : `It stopped with \`${stopReason}\`.`,
    ...(proof?.tests ? [`${describeTests(proof.tests)}.`] : []),
    ...section("Clauses", clauses.map(clauseItem)),
    ...section("Layers of the proof", layers),
    ...section("Unresolved", open),
    ...(answer && outcome === "completed" ? ["### The agent's own account", fence(answer)] : []),
    `Run ${span(runId)}: ${usageOf(usage)}.`,
  ];
  return `${blocks.join("\n\n")}\n`;
}

function clauseItem({ status, clauseId, method, description, detail }: ValidationResult): string {
  const isPlain = status === "passed" && method === "checked";
  const found = isPlain || !detail.trim() ? "" : `, found: ${span(detail)}`;
  const demand = span(description, isPlain && clauseId.startsWith("@") ? 80 : MAX_SPAN_CHARS);
  return `${MARKS[status]} ${span(clauseId)} ${status} (${method}): ${demand}${found}`;
}

function section(title: string, items: string[]): string[] {
  let chars = 0;
  const shown = items.filter((item) => (chars += item.length) <= MAX_LIST_CHARS);
  const rest = items.length > shown.length ? [`and ${items.length - shown.length} more`] : [];
  return items.length > 0 ? [`### ${title}`, [...shown, ...rest].map((item) => `- ${item}`).join("\n")] : [];
}

export function span(text: string, maxChars = MAX_SPAN_CHARS): string {
  const line = brief(spellOut(text.replace(/\s+/g, " ")), maxChars);
  const ticks = ticksAround(line, 1);
  return `${ticks} ${line} ${ticks}`;
}

function fence(text: string): string {
  const lines = text.replaceAll("\t", "  ").split(/\r?\n/).map(spellOut);
  const body = clip(lines.join("\n"), MAX_ANSWER_CHARS);
  const ticks = ticksAround(body, 3);
  return `${ticks}text\n${body}\n${ticks}`;
}

/** More than the text has in a row, so that nothing in it can end the span or the fence. */
function ticksAround(text: string, least: number): string {
  return "`".repeat(Math.max(least, ...(text.match(/`+/g) ?? []).map((run) => run.length + 1)));
}
